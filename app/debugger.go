package app

import (
	"context"
	"errors"
	"io/fs"

	"mcploupe/app/taplink"
	"mcploupe/core/event/rule"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

// Debugger has the listeners and breakpoints of the local server or of a tap.
type Debugger struct {
	// Holds are the messages that wait at a breakpoint, oldest first.
	Holds []*Hold
	File  *rule.File

	owner *Server
	// table is the local server's own. For a tap it mirrors the one at the other end of link.
	table     *dispatch.Table
	link      *taplink.Link
	tourEnded bool
	// ctx ends when the server is closed, which releases what is held.
	ctx  context.Context
	stop context.CancelFunc
}

func (s *Server) startDebugger(table *dispatch.Table, listeners string) {
	// What a listener logs is in its record, and so in the timeline.
	d := &Debugger{owner: s, table: table, File: &rule.File{Path: listeners, Table: table, Logged: func(string, string) {}}}
	d.ctx, d.stop = context.WithCancel(context.Background())
	s.Debugger = d
	_, _ = d.File.Load() // Mistake says what is wrong
	s.app.running.Go(func() { d.File.Watch(d.ctx, func(error) { s.app.changed() }) })
}

// Mistake says what is wrong with the listeners file, or is "". A tap has none until a listener is added.
func (d *Debugger) Mistake() string {
	if _, err := d.File.Rules(); err != nil && (d.link == nil || !errors.Is(err, fs.ErrNotExist)) {
		return human.Cut(err.Error(), 400) + ". The last good listeners stay."
	}
	return ""
}

// Holds returns the messages that are held, of all servers.
func (a *App) Holds() (holds []*Hold) {
	for _, server := range a.Servers {
		if server.Debugger != nil {
			holds = append(holds, server.Debugger.Holds...)
		}
	}
	return holds
}

// Server is where the message is held.
func (h *Hold) Server() *Server { return h.debugger.owner }
