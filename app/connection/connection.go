// Package connection is the life of a saved server's connection: connect, fail, restart, disconnect.
package connection

import (
	"cmp"
	"encoding/json"

	"mcploupe/app/problem"
	"mcploupe/app/question"
	"mcploupe/app/settings"
	"mcploupe/app/target"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

// State is the state of a connection.
type State string

// The states.
const (
	Disconnected State = "disconnected"
	Connecting   State = "connecting"
	Connected    State = "connected"
	Failed       State = "failed"
)

// Observer is told what happens on a connection.
type Observer interface {
	// Connected is called after each handshake. NewServer says that another server answered than last time.
	Connected(newServer bool)
	// Notified is called on the read loop, so it must not wait.
	Notified(method string, params json.RawMessage)
	SubscriptionEnded(uri string)
}

// Connection connects to one saved server, as often as the user asks.
type Connection struct {
	Settings *settings.Server
	Asker    question.Asker
	// OnError receives the failures that need a dialog.
	OnError func(*problem.Problem)

	// Listeners has the breakpoints for a server that is traced. They outlast restarts.
	Listeners *dispatch.Table

	State State
	// Attempt counts the attempts while connecting.
	Attempt int
	// Problem says why State is Failed.
	Problem *problem.Problem
	// Info is from the last handshake.
	Info client.Server
	// SignIn is set for a URL, after the first attempt to connect.
	SignIn *SignIn

	ui        *ui.Thread
	capture   *capture.Store
	observers []Observer
	link      *Link
	// ended is closed once every earlier link is closed.
	ended   chan struct{}
	waiting []waiter
	// quiet keeps a failure to connect from opening a dialog.
	quiet  bool
	closed bool
}

// waiter is work that waits for the connection.
type waiter struct {
	ready  func()
	failed func(*problem.Problem)
}

// New returns a connection that is disconnected, and will record into store.
func New(thread *ui.Thread, server *settings.Server, store *capture.Store, questions *question.Queue) *Connection {
	c := &Connection{
		Settings:  server,
		Asker:     question.Asker{Queue: questions, ServerName: func() string { return server.Name }, Secrets: server.Secrets},
		OnError:   thread.OnError,
		Listeners: new(dispatch.Table),
		State:     Disconnected,
		ui:        thread,
		capture:   store,
		ended:     make(chan struct{}),
	}
	close(c.ended)
	return c
}

// Observe adds an observer. Call it before connecting.
func (c *Connection) Observe(observer Observer) { c.observers = append(c.observers, observer) }

// Connect connects, or restarts. An earlier connection is over before the new one begins.
func (c *Connection) Connect() {
	if c.closed {
		return
	}
	c.Disconnect()
	c.State = Connecting
	c.Attempt = 1
	c.Settings.Connected = true
	c.Settings.WhenLoaded(func() {
		if c.State == Connecting && c.link == nil {
			c.dial()
		}
	})
}

// RestartQuietly restarts without a dialog on failure. On success it calls then, which may be nil.
func (c *Connection) RestartQuietly(then func()) {
	c.Connect()
	c.quiet = true
	if then != nil {
		c.WhenConnected(then, func(*problem.Problem) {})
	}
}

// WhenConnected calls ready now, or connects first. If connecting fails or is stopped, it calls failed instead.
func (c *Connection) WhenConnected(ready func(), failed func(*problem.Problem)) {
	switch c.State {
	case Connected:
		ready()
		return
	case Disconnected, Failed:
		c.Connect()
	}
	c.waiting = append(c.waiting, waiter{ready, failed})
}

func (c *Connection) takeWaiting() []waiter {
	waiting := c.waiting
	c.waiting = nil
	return waiting
}

func (c *Connection) failWaiting(failure *problem.Problem) {
	for _, work := range c.takeWaiting() {
		work.failed(failure)
	}
}

// Retarget connects to another command or URL.
func (c *Connection) Retarget(next target.Target) {
	if next.Line() != c.Settings.Target.Line() && next.Origin == nil && !c.Settings.Renamed {
		c.Settings.Name = next.Name()
	}
	c.Settings.SetTarget(next)
	c.Connect()
}

// FollowRedirect connects to the URL that the server named.
// Headers are dropped if that is another origin, since they may be credentials.
func (c *Connection) FollowRedirect(url string) {
	next, err := c.Settings.Target.WithEditedLine(url)
	if err != nil {
		c.ui.Report("Could not follow the redirect", err)
		return
	}
	c.Retarget(next)
}

// SetTracing restarts the server with or without tracing.
func (c *Connection) SetTracing(on bool) {
	c.Settings.Target.Trace = on
	c.Connect()
}

// PinProtocolVersion connects again with a protocol version.
func (c *Connection) PinProtocolVersion(version schema.Revision) {
	c.Settings.Target.Revision = version
	c.Connect()
}

// EditVariables connects again, and asks for the values of the server's variables first.
func (c *Connection) EditVariables() {
	c.Settings.ClearVariables()
	c.Connect()
}

// Disconnect ends the connection, or the attempt to make one.
func (c *Connection) Disconnect() {
	c.Settings.Connected = false
	c.Settings.Save()
	c.hangUp()
	c.ui.Changed()
}

// Close disconnects for good. The settings still say whether the server was connected, for the next start.
// The channel is closed once the server's process has ended.
func (c *Connection) Close() <-chan struct{} {
	c.closed = true
	c.hangUp()
	return c.ended
}

func (c *Connection) hangUp() {
	if c.link != nil {
		c.link.cancel()
	}
	c.closeLink()
	c.State = Disconnected
	c.Problem = nil
	c.quiet = false
	c.failWaiting(problem.NotSent())
}

func (c *Connection) connected() {
	info := c.link.Client.Server()
	newServer := c.Info.Raw != nil && c.Info.Info.Name != info.Info.Name
	c.State = Connected
	c.Info = info
	if c.Settings.Target.Origin == nil && !c.Settings.Renamed {
		c.Settings.Name = human.Line(cmp.Or(info.Info.Title, info.Info.Name, c.Settings.Name), 80)
		c.Settings.Save()
	}

	link := c.link
	// A refusal is in the log, and the lists can still be refreshed by hand.
	c.ui.Go(func() { _ = link.Client.WatchLists(link.Context) })
	for _, observer := range c.observers {
		observer.Connected(newServer)
	}
	if c.Settings.LogLevel != "" && info.Capabilities.Logging != nil {
		c.SetLogLevel(c.Settings.LogLevel)
	}
	for _, work := range c.takeWaiting() {
		work.ready()
	}
}

func (c *Connection) fail(failure *problem.Problem) {
	c.closeLink()
	c.State = Failed
	c.Problem = failure
	c.failWaiting(failure)
}
