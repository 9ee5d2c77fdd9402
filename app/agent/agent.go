// Package agent is the debugger as an MCP server, for a coding agent that is writing a server of its own.
package agent

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/core/server"
	"mcploupe/core/transport"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/about"
)

// Server is a server that the agent may use.
type Server struct {
	Name   string
	Target target.Target
	// Secrets are masked in every answer about it.
	Secrets secret.Set
	// Open is called when the server is first needed, and again if that failed. It starts no process.
	// Restart is for the user's Restart in the window, and does not wait.
	Open func(restart func()) (Link, error)
}

// Link is the way to a server, and the capture of its traffic.
type Link struct {
	Transport transport.Transport
	// Store is nil if the traffic cannot be recorded.
	Store *capture.Store
	// TraceWarnings is nil unless the server is traced.
	TraceWarnings func() []string
	// Close is called once the server has ended.
	Close func()
}

// Debugger serves the tools.
type Debugger struct {
	sessions []*session
	answers  answers
}

// New returns a debugger for at least one server.
func New(servers []Server) *Debugger {
	d := new(Debugger)
	for _, one := range servers {
		d.sessions = append(d.sessions, newSession(one))
	}
	return d
}

// Open opens every server's link now, so that the user can set breakpoints before the agent's first call.
func (d *Debugger) Open() error {
	for _, s := range d.sessions {
		if _, err := s.open(); err != nil {
			return err
		}
	}
	return nil
}

// Serve answers one client until its input or ctx ends. When it returns, no server's process is left.
func (d *Debugger) Serve(ctx context.Context, input io.Reader, output io.Writer) error {
	defer d.closeSessions()
	front := server.New(about.Client(), server.WithInstructions(d.instructions()))
	defer front.Close()
	for _, tool := range d.tools() {
		if err := front.AddTool(tool.definition(d.names()), d.handler(tool)); err != nil {
			return err
		}
	}
	front.ServeStdio(ctx, input, output)
	return nil
}

func (d *Debugger) closeSessions() {
	var closing sync.WaitGroup
	for _, s := range d.sessions {
		closing.Go(s.close)
	}
	closing.Wait()
}

func (d *Debugger) instructions() string {
	return "A debugger for the MCP server that you are writing (" + strings.Join(d.names(), ", ") + "). " +
		"It keeps one connection open, so the server runs its old code until you call restart. " +
		"After an edit: restart, then call. If a result surprises you, read the log. Run check before you finish. " +
		"The user may be watching in " + about.Name + ", and may pause a call at a breakpoint."
}

func (d *Debugger) names() (names []string) {
	for _, s := range d.sessions {
		names = append(names, s.Name)
	}
	return names
}

// session returns the server of that name. The only server needs none.
func (d *Debugger) session(name string) (*session, error) {
	for _, s := range d.sessions {
		if s.Name == name || name == "" && len(d.sessions) == 1 {
			return s, nil
		}
	}
	choices := strings.Join(d.names(), ", ")
	if name == "" {
		return nil, fmt.Errorf("there are several servers: set server to one of %s", choices)
	}
	return nil, fmt.Errorf("there is no server %.100q: set server to one of %s", name, choices)
}
