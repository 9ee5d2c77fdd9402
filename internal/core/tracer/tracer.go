// Package tracer records and debugs the listeners inside another process, as its adapter reports them.
// docs/adapter-protocol.md describes what the two say to each other.
package tracer

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/core/adapters"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/traceline"
	"mcploupe/internal/core/wire"
)

const (
	maxConnections = 512
	// drainTime is how long Close waits for an adapter's last lines.
	drainTime = 500 * time.Millisecond
	// maxProblems bounds the distinct problems that Warnings reports.
	maxProblems = 8
)

// NotAttached starts the explanation for a server in which nothing is traced.
const NotAttached = "no adapter attached"

// Requirements says what it takes for an adapter to attach.
const Requirements = "The server must run on PHP, Python, Node or Go with a supported MCP SDK, " +
	"and must inherit our environment, which python -I, sudo and containers prevent"

// Tracer accepts the adapters of one server's processes.
type Tracer struct {
	listeners *dispatch.Table
	store     *capture.Store
	// link records what belongs to no exchange.
	link     *wire.Link
	adapters adapters.Dir
	socket   net.Listener
	secret   string

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
	sent    sentMessages
	// retained is the size of the messages of all open flows.
	retained   atomic.Int64
	lastTicket atomic.Int64

	mu          sync.Mutex
	connections map[*connection]bool
	// paused has the flows that were told to pause, by ticket.
	paused map[int64]*flow
	// lastHello is the latest hello that was recorded, without its process id.
	lastHello string
	problems  []string
	closed    bool
}

// Start listens for adapters on a loopback port. Listeners has the breakpoints and the debugger. The store may be nil.
func Start(listeners *dispatch.Table, store *capture.Store) (*Tracer, error) {
	dir, err := adapters.Install()
	if err != nil {
		return nil, fmt.Errorf("cannot write the tracing adapters: %w", err)
	}
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot listen for the tracing adapters: %w", err), dir.Remove())
	}
	t := &Tracer{
		listeners:   listeners,
		store:       store,
		link:        wire.NewLink(store, traceline.MaxLine),
		adapters:    dir,
		socket:      socket,
		secret:      rand.Text(),
		connections: map[*connection]bool{},
		paused:      map[int64]*flow{},
	}
	t.ctx, t.stop = context.WithCancel(context.Background())
	t.link.Record(capture.Record{Kind: capture.KindAdapter, Note: "Tracing is on."})
	t.running.Go(t.accept)
	return t, nil
}

// URL is the value of MCPLOUPE_TRACE. The secret is its password, which captures mask.
func (t *Tracer) URL() string { return "tcp://:" + t.secret + "@" + t.socket.Addr().String() }

// Env returns a server's KEY=VALUE pairs with those that turn tracing on.
func (t *Tracer) Env(own []string) []string {
	return append(t.adapters.Env(own), traceline.Variable+"="+t.URL())
}

func (t *Tracer) accept() {
	for {
		socket, err := t.socket.Accept()
		if err != nil {
			return
		}
		c := newConnection(t, socket)
		admitted := t.add(c)
		if !admitted {
			_ = socket.Close() // the adapter lets its server run on untraced
			continue
		}
		t.running.Go(func() {
			defer t.remove(c)
			c.serve()
		})
	}
}

func (t *Tracer) add(c *connection) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed || len(t.connections) >= maxConnections {
		return false
	}
	t.connections[c] = true
	return true
}

func (t *Tracer) remove(c *connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.connections, c)
}

// Warnings says why listeners were not traced, if they were not. It is complete after Close.
func (t *Tracer) Warnings() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lastHello == "" && len(t.problems) == 0 {
		return []string{"tracing did not start: " + NotAttached + ". " + Requirements}
	}
	var warnings []string
	for _, problem := range t.problems {
		warnings = append(warnings, "tracing: "+strings.TrimSuffix(problem, "."))
	}
	return warnings
}

func (t *Tracer) addProblem(problem string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.problems) < maxProblems && !slices.Contains(t.problems, problem) {
		t.problems = append(t.problems, problem)
	}
}

// ResumeAll lets every paused message continue, now and from now on.
func (t *Tracer) ResumeAll() { t.stop() }

// Close resumes paused messages, reads the adapters' last lines, and removes their folder.
// Call it after the server has ended, since PHP reads its adapter again for each request.
func (t *Tracer) Close() {
	t.ResumeAll()
	_ = t.socket.Close()
	t.mu.Lock()
	t.closed = true
	for c := range t.connections {
		time.AfterFunc(drainTime, c.close)
	}
	t.mu.Unlock()
	t.running.Wait()
	_ = t.adapters.Remove() // it is in the system's temporary folder
}
