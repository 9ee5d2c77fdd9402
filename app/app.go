// Package app is what the user is doing, with no toolkit in it: servers, their
// catalogues, calls and questions.
//
// Its types belong to the UI thread. Slow work runs in the background and hands
// its results back through the function given to New.
package app

import (
	"context"
	"sync"
	"time"

	"mcploupe/app/problem"
	"mcploupe/app/target"
	"mcploupe/app/workspace"
	"mcploupe/internal/base/vault"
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

// Deliver takes in the background's results now, where the toolkit does not run yet.
func (a *App) Deliver() { a.mail.deliver() }

// DeliverDuring lends the app to another goroutine, so that connecting goes on
// while the UI thread does slow work that does not touch it.
func (a *App) DeliverDuring(work func()) {
	done, returned := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(returned)
		for {
			select {
			case <-done:
				return
			case <-time.After(frame):
				a.Deliver()
			}
		}
	}()
	work()
	close(done)
	<-returned
}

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
