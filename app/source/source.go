// Package source has the four things that can feed a capture: a client connection, the local server, a tap and a file.
package source

import (
	"cmp"
	"strings"

	"mcploupe/app/connection"
	"mcploupe/app/debugger"
	"mcploupe/app/target"
	"mcploupe/app/ui"
	"mcploupe/internal/base/human"
)

// Kind tells the sources apart. Its value is the label in the connection bar.
type Kind string

// The kinds of source.
const (
	KindClient Kind = "client"
	KindLocal  Kind = "local"
	KindTap    Kind = "tap"
	KindFile   Kind = "file"
)

// Recorded is the state of a source that has no connection: a file, or a tap that has ended.
const Recorded connection.State = "capture"

// Source feeds a capture.
type Source interface {
	Kind() Kind
	Name() string
	// Line is the command, URL or path to show, with credentials masked.
	Line() string
	State() connection.State
	// Status is the text of the status bar.
	Status() string
	// Debugger is nil if the listeners cannot be controlled.
	Debugger() *debugger.Debugger
	// Close stops the source. The function that it returns waits until nothing more is recorded.
	Close() (wait func())
}

func joinStatus(parts ...string) string { return strings.Join(parts, " · ") }

// Client is a connection that the window makes.
type Client struct {
	Connection *connection.Connection

	tracing *debugger.Debugger
}

// NewClient returns the source for a connection, with a debugger for whenever the server is traced.
func NewClient(thread *ui.Thread, conn *connection.Connection) Client {
	tracing := debugger.New(thread, conn.Listeners, "", nil)
	conn.Listeners.Attach(tracing.Wait)
	return Client{Connection: conn, tracing: tracing}
}

// Kind implements Source.
func (Client) Kind() Kind { return KindClient }

// Name implements Source.
func (c Client) Name() string { return c.Connection.Settings.Name }

// Line implements Source.
func (c Client) Line() string { return c.target().Masked().Line() }

func (c Client) target() target.Target { return c.Connection.Settings.Target }

// State implements Source.
func (c Client) State() connection.State { return c.Connection.State }

// Status implements Source.
func (c Client) Status() string {
	if c.State() != connection.Connected {
		return joinStatus(c.Name(), string(c.State()))
	}
	info := c.Connection.Info
	name := cmp.Or(human.Line(info.Info.Name+" "+info.Info.Version, 120), c.Name())
	return joinStatus(name, string(info.Revision), c.target().TransportName(info))
}

// Debugger implements Source.
func (c Client) Debugger() *debugger.Debugger {
	if c.target().Trace && c.target().Command != "" {
		return c.tracing
	}
	return nil
}

// Close implements Source.
func (c Client) Close() (wait func()) {
	c.tracing.Close()
	ended := c.Connection.Close()
	return func() { <-ended }
}
