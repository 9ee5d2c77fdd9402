// Package reload restarts a server when its code changes, and repeats the last call if that is safe.
package reload

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"mcploupe/app/catalog"
	"mcploupe/app/connection"
	"mcploupe/app/problem"
	"mcploupe/app/runs"
	"mcploupe/app/settings"
	"mcploupe/app/ui"
	"mcploupe/app/watch"
	"mcploupe/internal/base/human"
)

// Reloader watches the folder of one server's code.
type Reloader struct {
	ui         *ui.Thread
	connection *connection.Connection
	runner     *runs.Runner
	tools      *catalog.Catalog
	stop       context.CancelFunc
	skipped    skippedCall
}

// New returns a reloader, which starts watching if the settings name a folder.
func New(thread *ui.Thread, conn *connection.Connection, runner *runs.Runner, tools *catalog.Catalog) *Reloader {
	r := &Reloader{ui: thread, connection: conn, runner: runner, tools: tools, stop: func() {}}
	r.start()
	return r
}

// Folder is the folder that is watched, or "".
func (r *Reloader) Folder() string { return r.connection.Settings.Watch }

// Watch changes the folder. With "" it stops watching.
func (r *Reloader) Watch(folder string) {
	r.connection.Settings.Watch = strings.TrimSpace(folder)
	r.connection.Settings.Save()
	r.skipped = skippedCall{}
	r.start()
}

// Close stops watching, and leaves the folder in the settings.
func (r *Reloader) Close() { r.stop() }

func (r *Reloader) start() {
	r.stop()
	folder := r.Folder()
	if folder == "" {
		return
	}
	ctx, stop := context.WithCancel(r.ui.Context())
	r.stop = stop
	postUnlessStopped := func(work func()) {
		r.ui.Post(func() {
			if ctx.Err() == nil {
				work()
			}
		})
	}
	r.ui.Go(func() {
		watcher, err := watch.New(folder)
		if err != nil {
			postUnlessStopped(func() {
				r.Watch("")
				r.ui.Report("Could not watch the folder", err)
			})
			return
		}
		watcher.Run(ctx, func(file string) {
			postUnlessStopped(func() { r.restart(file) })
		})
	})
}

func (r *Reloader) restart(changedFile string) {
	if r.connection.State == connection.Disconnected {
		return // the user disconnected on purpose
	}
	r.skipped = skippedCall{}
	// A dialog at each half-finished save would be in the way.
	r.connection.RestartQuietly(r.repeatLast)
	change := human.Line(changedFile, 100) + " changed"
	r.ui.Announce("Restarting because " + change)
	restarted := func() { r.ui.Announce("Restarted because " + change) }
	failed := func(*problem.Problem) { r.ui.Announce("Did not restart after " + change) }
	r.connection.WhenConnected(restarted, failed)
}

// GuessFolder guesses where the server's code is: its working directory, or the folder of a file in its arguments.
func GuessFolder(saved *settings.Server) string {
	server, _ := saved.Target.Resolve(saved.Answers) // a guess can do without the missing variables
	if server.Dir != "" {
		return server.Dir
	}
	for _, argument := range server.Args {
		info, err := os.Stat(argument)
		if err == nil && !info.IsDir() {
			folder, _ := filepath.Abs(filepath.Dir(argument))
			return folder
		}
	}
	return ""
}
