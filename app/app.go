// Package app is what the user is doing, with no toolkit in it: servers, their
// catalogues, calls and questions.
//
// Its types belong to the UI thread. Slow work runs in the background and hands
// its results back through the function given to New.
package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"mcploupe/app/problem"
	"mcploupe/app/target"
	"mcploupe/app/workspace"
	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/internal/files"
	"mcploupe/internal/human"
	"mcploupe/internal/vault"
)

// App is the state of the window.
type App struct {
	Home Home
	// Layout is the window's to change. KeepLayout saves it.
	Layout workspace.Layout
	// Servers has the saved servers and the opened captures.
	Servers []*Server
	// Current is nil while a server is being added.
	Current *Server
	// Draft has the options for the server that is being added.
	Draft     target.Target
	Questions []*Question
	Past      []PastCapture
	// Alerts are problems to be shown without being asked for, oldest first.
	Alerts []Alert
	// News is a word on something that went well. It goes away by itself.
	News string
	// OnChange is called on the UI thread after anything may have changed.
	OnChange func()

	vault vault.Vault
	mail  mailbox

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	found   []Found

	layoutFile *workspace.Document[workspace.Layout]
	// diskIdle is closed once all the work on the workspace so far is done.
	diskIdle                            chan struct{}
	saveDue, layoutChanged, writeFailed bool
}

// Alert is a problem, with the server and the run that it concerns, if any.
type Alert struct {
	*problem.Problem
	Server *Server
	Run    *Run
}

// New returns an app with the servers of a home, all asleep. Post runs a function on the UI thread.
func New(home Home, post func(func())) *App {
	a := &App{Home: home, Draft: target.Default(), OnChange: func() {}}
	a.mail = mailbox{post: post, delivered: func() { a.OnChange() }}
	a.ctx, a.stop = context.WithCancel(context.Background())
	a.loadWorkspace()
	a.findPastCaptures()
	return a
}

func (a *App) findPastCaptures() {
	Background(a, a.Home.pastCaptures, func(past []PastCapture) { a.Past = past })
}

// Background does slow work off the UI thread, and hands its result to then on it.
func Background[T any](a *App, work func() T, then func(T)) {
	a.running.Go(func() {
		result := work()
		a.mail.put(func() { then(result) })
	})
}

func (a *App) changed() { a.mail.put(nil) }

// After does work on the UI thread after a while.
func (a *App) After(wait time.Duration, work func()) {
	time.AfterFunc(wait, func() { a.mail.put(work) })
}

func (a *App) announce(news string) {
	a.News = news
	a.After(6*time.Second, func() {
		if a.News == news {
			a.News = ""
		}
	})
}

// Report puts up an alert about something that the user gave or chose.
func (a *App) Report(title string, err error) {
	a.Alerts = append(a.Alerts, Alert{Problem: problem.Input(title, err)})
	a.changed()
}

// OpenCapture shows a capture, and follows it as it grows.
func (a *App) OpenCapture(path string) {
	path, _ = filepath.Abs(path) // Open reports a path that leads nowhere
	if at := slices.IndexFunc(a.Servers, func(server *Server) bool { return server.CapturePath() == path }); at >= 0 {
		a.Select(a.Servers[at])
		return
	}
	type opening struct {
		store *capture.Store
		err   error
	}
	Background(a, func() (result opening) {
		result.store, result.err = capture.Open(path)
		return result
	}, func(result opening) {
		if result.err != nil {
			a.Report("The capture cannot be opened", result.err)
			return
		}
		opened := a.newServer()
		opened.follow(result.store, true)
		a.Servers = append(a.Servers, opened)
		a.Select(opened)
		opened.State, opened.Name = Recorded, filepath.Base(path)
		if at := slices.IndexFunc(a.Past, func(past PastCapture) bool { return past.Path == path }); at >= 0 {
			opened.Name = a.Past[at].Name + ", " + a.Past[at].When
		}
	})
}

// Save writes a file in the background. If that fails, an old file of that name is untouched.
func (a *App) Save(path string, content []byte) {
	a.save(path, func() error { return files.WriteBytes(path, content) })
}

func (a *App) save(path string, write func() error) {
	Background(a, write, func(err error) {
		if err != nil {
			a.Report("The file could not be saved", err)
		} else {
			a.announce("Saved to " + path)
		}
	})
}

// SaveCapture copies a server's capture as it stands.
func (a *App) SaveCapture(server *Server, path string) {
	if absolute, _ := filepath.Abs(path); absolute == server.Store.Path() {
		a.Report("The capture was not copied", errors.New("that is the file in which it already is"))
		return
	}
	a.save(path, func() error {
		return files.Write(path, func(file *os.File) error {
			_, err := server.Store.WriteTo(file)
			return err
		})
	})
}

// Close disconnects everything, and returns when no process or goroutine is left.
func (a *App) Close() {
	a.saveNow()
	a.mail.close()
	for _, server := range a.Servers {
		server.close()
	}
	a.Servers = nil
	a.stop()
	a.running.Wait()
}

// LoadText reads a file for an argument, in the background.
func (a *App) LoadText(path string, then func(text string)) {
	type loading struct {
		content []byte
		err     error
	}
	Background(a, func() loading {
		if info, err := os.Stat(path); err == nil && info.Size() > client.DefaultMaxMessage {
			return loading{err: errors.New("it is larger than the limit of " + human.Size(client.DefaultMaxMessage))}
		}
		content, err := os.ReadFile(path)
		if err == nil && !utf8.Valid(content) {
			err = errors.New("it is not UTF-8 text")
		}
		return loading{content, err}
	}, func(loaded loading) {
		if loaded.err != nil {
			a.Report("The file cannot be loaded", loaded.err)
		} else {
			then(strings.TrimPrefix(string(loaded.content), "\uFEFF"))
		}
	})
}
