package app

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"mcploupe/app/watch"
	"mcploupe/internal/base/human"
)

// Watched is the folder whose changes restart the server, or "".
func (s *Server) Watched() string { return s.record.Watch }

// Watch restarts the server, and runs the last call again, whenever code in a folder changes. With "" it stops.
func (s *Server) Watch(folder string) {
	s.record.Watch = strings.TrimSpace(folder)
	s.remember()
	s.startWatching()
}

func (s *Server) startWatching() {
	s.stopWatching()
	folder := s.record.Watch
	if folder == "" {
		return
	}
	var ctx context.Context
	ctx, s.stopWatching = context.WithCancel(s.app.ctx)
	whileWatching := func(work func()) {
		s.app.mail.put(func() {
			if ctx.Err() == nil {
				work()
			}
		})
	}
	s.app.running.Go(func() {
		watcher, err := watch.New(folder)
		if err != nil {
			whileWatching(func() {
				s.Watch("")
				s.app.Report("The folder cannot be watched", err)
			})
			return
		}
		watcher.Run(ctx, func(name string) { whileWatching(func() { s.codeChanged(name) }) })
	})
}

// codeChanged leaves a server alone that the user has disconnected.
func (s *Server) codeChanged(name string) {
	if s.State == Disconnected {
		return
	}
	s.Connect()
	// A dialog at each half-finished save would be in the way.
	s.quiet, s.onConnect = true, s.lastCall
	s.app.announce("Restarted, since " + human.Line(name, 100) + " changed")
}

// CodeFolder guesses where the server's code is.
func (s *Server) CodeFolder() string {
	server, _ := s.Target.Resolve(s.record.Answers)
	for _, word := range server.Args {
		if !filepath.IsAbs(word) {
			word = filepath.Join(server.Dir, word)
		}
		if info, err := os.Stat(word); err == nil && !info.IsDir() && server.Dir == "" {
			folder, _ := filepath.Abs(filepath.Dir(word))
			return folder
		}
	}
	return server.Dir
}
