package server

import (
	"slices"
	"sync"

	"mcploupe/internal/core/about"
	"mcploupe/internal/core/adapters/goadapter"
	"mcploupe/internal/core/dispatch"
)

// tracing is a server's connection to the MCP Loupe that started this process with tracing on.
type tracing struct {
	// conn is nil in any other process.
	conn *goadapter.Conn

	mu sync.Mutex
	// announced are the listeners that the tracer was last told of.
	announced []*dispatch.Listener
}

func (t *tracing) start(listeners *dispatch.Table) {
	t.conn = goadapter.Connect()
	if t.conn.Open() {
		t.announce(listeners.Listeners())
	}
}

func (t *tracing) announce(listeners []*dispatch.Listener) {
	t.announced = listeners
	t.conn.Hello("mcploupe/core/server", about.Version, dispatch.Traced(listeners))
}

// begin makes a flow report to the tracer, if there is one. A list change has no message.
func (t *tracing) begin(flow *dispatch.Flow, message []byte) {
	if !t.conn.Open() {
		return
	}
	t.mu.Lock()
	if listeners := flow.Table.Listeners(); !slices.Equal(listeners, t.announced) {
		t.announce(listeners)
	}
	t.mu.Unlock()

	session := ""
	if flow.Session != nil {
		session = flow.Session.Identity().ID
	}
	flow.Trace = t.conn.Begin(session, string(message))
}
