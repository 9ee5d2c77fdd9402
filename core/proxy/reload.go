package proxy

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

const (
	// startTimeout is how long a new process has to answer the handshake and give its lists.
	startTimeout = 30 * time.Second
	// holdTimeout is how long a call waits for restarts. It is below the SDKs' own timeout of a minute.
	holdTimeout = 45 * time.Second
)

var (
	errRestarted  = errors.New("the server was restarted, and the call was not repeated")
	errSuperseded = errors.New("another restart was asked for")
)

// Restart replaces the server's process, and keeps each client's session. It does not wait.
// The reason, such as "main.go changed", goes to the capture and to Stderr.
func (t *Tap) Restart(reason string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.reloaders) == 0 {
		return errors.New("the tap runs no server process at the moment")
	}
	for r := range t.reloaders {
		select {
		case r.restarts <- reason:
		default: // the restart that is due will start the newest code
		}
	}
	return nil
}

// reloader is a connection to a server that outlasts the server's processes. It sits after the listeners.
// Unless the code is watched, it changes no message before the first restart.
type reloader struct {
	*conversation
	server transport.Transport
	// peer is the client's side.
	peer     wire.Peer
	restarts chan string
	// idPrefix starts the ids that the tap makes up. It is random, so no client or other tap uses it.
	idPrefix string
	ctx      context.Context
	cancel   context.CancelFunc
	done     chan struct{}
	// background has the error replies on their way to the client, and the first reading of the lists.
	background inFlight

	mu    sync.Mutex
	state *sessionState
	// current is nil between processes. Then restarting or failure is set.
	current    *serverProcess
	restarting bool
	failure    error
	closed     bool
	generation int
	lastID     int
	// openCalls and openQuestions are the requests that the current process got and sent, by the client's ids.
	openCalls, openQuestions map[jsonrpc.ID]bool
	held                     []*heldMessage
	heldBytes                int
}

// serverProcess is one process of a reloader, whose lock guards it.
type serverProcess struct {
	conn wire.Conn
	// ctx ends with the process. If that ended by itself, the cause is a *wire.ExitError.
	ctx    context.Context
	cancel context.CancelCauseFunc
	// questionPrefix starts the ids of its requests, as the client gets them. The first process has none.
	questionPrefix string
	stderr         wire.StderrTail
	// own has the tap's open requests.
	own map[jsonrpc.ID]*ownRequest
	// listed says that its lists need no further reading, and listsStale that it announced a change during one.
	listed, listsStale bool
}

// newReloader returns a reloader that Restart reaches until unregister is called.
func (c *conversation) newReloader(server transport.Transport, peer wire.Peer) *reloader {
	r := &reloader{
		conversation:  c,
		server:        server,
		peer:          peer,
		restarts:      make(chan string, 1),
		idPrefix:      "mcploupe-" + strings.ToLower(rand.Text()[:6]) + "-",
		done:          make(chan struct{}),
		state:         newSessionState(),
		openCalls:     map[jsonrpc.ID]bool{},
		openQuestions: map[jsonrpc.ID]bool{},
	}
	r.ctx, r.cancel = context.WithCancel(c.tap.ctx)
	c.tap.mu.Lock()
	defer c.tap.mu.Unlock()
	c.tap.reloaders[r] = true
	return r
}

func (r *reloader) unregister() {
	r.cancel()
	r.tap.mu.Lock()
	defer r.tap.mu.Unlock()
	delete(r.tap.reloaders, r)
}

// open starts the first process.
func (r *reloader) open() error {
	if _, err := r.dial(); err != nil {
		r.unregister()
		return err
	}
	go r.run()
	return nil
}

// HTTP implements wire.Conn.
func (r *reloader) HTTP() bool { return false }

// Close implements wire.Conn.
func (r *reloader) Close() {
	r.cancel()
	<-r.done
}

// dial starts a process, and makes it the current one.
func (r *reloader) dial() (*serverProcess, error) {
	p := &serverProcess{own: map[jsonrpc.ID]*ownRequest{}}
	p.ctx, p.cancel = context.WithCancelCause(r.ctx)
	recording := r.serverLink()
	link := wire.NewRelayLink(r.link.MaxMessage, func(record capture.Record) int64 {
		if record.Kind == capture.KindStderr {
			p.stderr.Add(r.tap.config.Secrets.Bytes(record.Raw)) // it is read only after conn.Close
		}
		return recording.Record(record)
	})
	isCurrent := make(chan struct{})
	defer close(isCurrent)
	deliver := func(frame wire.Frame) {
		<-isCurrent
		r.fromProcess(p, frame)
	}
	conn, err := r.server.Dial(r.ctx, wire.Peer{Link: link, Deliver: deliver, Ended: p.cancel})
	if err != nil {
		p.cancel(err)
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	p.conn = conn
	if r.restarting {
		r.generation++
		p.questionPrefix = fmt.Sprintf("%srestart%d:", r.idPrefix, r.generation)
	}
	r.current = p
	return p, nil
}

// run handles restarts and crashes, until Close. Only its goroutine changes r.current.
func (r *reloader) run() {
	defer r.shutDown()
	for r.ctx.Err() == nil {
		var exited <-chan struct{}
		if r.current != nil {
			exited = r.current.ctx.Done()
		}
		select {
		case reason := <-r.restarts:
			r.announceRestart(reason)
			r.restart()
		case <-exited:
			r.handleExit(r.current)
		case <-r.ctx.Done():
		}
	}
}

func (r *reloader) shutDown() {
	defer close(r.done)
	r.unregister()
	if r.current != nil {
		r.current.conn.Close() // its last replies still reach the client
	}
	r.mu.Lock()
	r.refuseHeld(errors.New("the session ended during a restart"))
	r.closed = true
	r.mu.Unlock()
	r.background.wait()
}

func (r *reloader) handleExit(p *serverProcess) {
	exit, crashed := errors.AsType[*wire.ExitError](context.Cause(p.ctx))
	if !crashed {
		return // the reloader is being closed
	}
	if !r.tap.config.Watched {
		r.peer.Ended(exit)
		r.cancel()
		return
	}
	p.conn.Close()
	failure := r.explain("the server crashed", exit, p)
	r.retire(failure)
	r.fail(failure)
}

// restart replaces the process. A request to restart that comes meanwhile starts it over.
func (r *reloader) restart() {
	r.retire(errRestarted)
	for r.ctx.Err() == nil {
		select {
		case <-r.restarts: // this start has the newest code
		default:
		}
		p, err := r.dial()
		if err == nil {
			err = r.awaitStart(p)
		}
		if err == nil {
			r.release()
			return
		}
		r.retire(errRestarted)
		if !errors.Is(err, errSuperseded) && r.ctx.Err() == nil {
			r.fail(r.explain("the server did not start", err, p))
			return
		}
	}
}

// awaitStart restores the session in a new process, unless that takes too long or another restart is due.
func (r *reloader) awaitStart(p *serverProcess) error {
	tooSlow := fmt.Errorf("it did not answer within %s", r.tap.startTimeout)
	ctx, cancel := context.WithTimeoutCause(p.ctx, r.tap.startTimeout, tooSlow)
	defer cancel()
	restored := make(chan error, 1)
	go func() { restored <- r.restore(ctx, p) }()
	select {
	case err := <-restored:
		return err
	case reason := <-r.restarts:
		cancel()
		<-restored //nolint:errcheck // it was cancelled
		r.announceRestart(reason)
		return errSuperseded
	}
}

// retire ends the current process and what is open with it. The client's messages wait from then on.
func (r *reloader) retire(cause error) {
	r.mu.Lock()
	old := r.current
	r.current = nil
	r.restarting = true
	r.failure = nil
	var farewells [][]byte
	for id := range r.openCalls {
		if r.state.listen(id) == nil {
			r.state.remove(r.state.open(id))
			farewells = append(farewells, r.errorReply(id, cause))
		}
	}
	for id := range r.openQuestions {
		params := rawjson.Set(nil, rawjson.Value(id), "requestId")
		params = rawjson.Set(params, rawjson.Quote("The server's process ended."), "reason")
		farewells = append(farewells, jsonrpc.NewRequest("", schema.NotifyCancelled, params))
	}
	clear(r.openCalls)
	clear(r.openQuestions)
	for _, raw := range farewells {
		r.tellClientLater(raw)
	}
	r.mu.Unlock()
	if old == nil {
		return
	}
	old.cancel(cause)
	old.conn.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, request := range old.own {
		r.abandon(request.frame, capture.OutcomeCancelled, "The server's process ended.")
	}
}

// fail answers calls with an error, until the next restart.
func (r *reloader) fail(failure error) {
	r.warn(failure.Error())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.restarting = false
	r.failure = failure
	r.refuseHeld(failure)
}
