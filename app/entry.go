package app

import (
	"context"

	"mcploupe/app/apps"
	"mcploupe/app/calls"
	"mcploupe/app/catalog"
	"mcploupe/app/connection"
	"mcploupe/app/debugger"
	"mcploupe/app/eventlog"
	"mcploupe/app/feed"
	"mcploupe/app/findings"
	"mcploupe/app/problem"
	"mcploupe/app/reload"
	"mcploupe/app/runs"
	"mcploupe/app/settings"
	"mcploupe/app/source"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/internal/base/secret"
)

// Entry is an open item of the side bar: a capture, what feeds it, and the views of it.
type Entry struct {
	source.Source
	Store    *capture.Store
	Log      *eventlog.Log
	Secrets  secret.Set
	Findings *findings.Checker
	// Client is nil for a tap or a file, to which the window cannot send requests.
	Client *Client

	ui            *ui.Thread
	stopLog       context.CancelFunc
	logEnded      chan struct{}
	storeClosed   chan struct{}
	tourDismissed bool
}

// Client is the parts for sending requests to a saved server.
type Client struct {
	Settings   *settings.Server
	Connection *connection.Connection
	Runner     *runs.Runner
	Catalogs   *catalog.Set
	Feeds      *feed.Set
	Custom     *runs.Custom
	Calls      *calls.List
	Reloader   *reload.Reloader
	Apps       *apps.Set
}

func (a *App) newClient(server *settings.Server, store *capture.Store) *Client {
	server.LoadSecrets()
	conn := connection.New(a.UI, server, store, a.Questions)
	runner := runs.NewRunner(a.UI, conn)
	runner.Variables = a.Variables
	catalogs := catalog.NewSet(a.UI, conn, runner)
	return &Client{
		Settings:   server,
		Connection: conn,
		Runner:     runner,
		Catalogs:   catalogs,
		Feeds:      feed.NewSet(a.UI, conn, catalogs.Events),
		Custom:     runs.NewCustom(runner),
		Calls:      calls.New(a.UI, server, runner),
		Apps:       apps.New(a.UI, conn, runner, store),
		Reloader:   reload.New(a.UI, conn, runner, catalogs.Tools),
	}
}

// addEntry opens an entry on a capture, which it will close. Client may be nil.
func (a *App) addEntry(origin source.Source, store *capture.Store, client *Client) *Entry {
	entry := &Entry{
		Source:      origin,
		Store:       store,
		Log:         eventlog.New(store),
		Secrets:     secret.NewSet(nil),
		Client:      client,
		ui:          a.UI,
		logEnded:    make(chan struct{}),
		storeClosed: make(chan struct{}),
	}
	var conn *connection.Connection
	if client != nil {
		conn = client.Connection
		conn.OnError = func(failure *problem.Problem) { a.Alerts = append(a.Alerts, Alert{Problem: failure, Entry: entry}) }
		entry.Secrets = client.Settings.Secrets
	}
	entry.Findings = findings.New(a.UI, store, entry.Secrets, conn)
	if entry.Kind() == source.KindFile {
		entry.Log.UseIndex(a.Home.CaptureIndex())
	}
	entry.followLog()
	a.Entries = append(a.Entries, entry)
	return entry
}

func (e *Entry) followLog() {
	ctx, stop := context.WithCancel(e.ui.Context())
	e.stopLog = stop
	e.Log.SetSecrets(e.Secrets)
	// Without a client it is another process that writes the capture.
	poll := e.Client == nil
	e.ui.Go(func() {
		defer close(e.logEnded)
		e.Log.Follow(ctx, poll, e.ui.Changed)
	})
}

func (e *Entry) close() {
	waitForApps := func() {}
	if e.Client != nil {
		waitForApps = e.Client.Apps.CloseAll()
		e.Client.Reloader.Close()
	}
	waitForSource := e.Close()
	e.stopLog()
	e.ui.Go(func() {
		defer close(e.storeClosed)
		waitForApps()
		waitForSource()
		<-e.logEnded
		_ = e.Store.Close() // the status bar has shown any loss
	})
}

// Listeners returns the listeners in the order in which they run. In a file, only those that have run are known.
func (e *Entry) Listeners() []debugger.Listener {
	if live := e.Debugger(); live != nil {
		return live.Listeners(e.Log.Tallies())
	}
	return debugger.Recorded(e.Log.Tallies())
}

// Paused returns the messages that wait at a breakpoint, oldest first.
func (e *Entry) Paused() []*debugger.Paused {
	if live := e.Debugger(); live != nil {
		return live.Paused
	}
	return nil
}
