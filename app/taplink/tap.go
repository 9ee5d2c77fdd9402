package taplink

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"mcploupe/internal/base/files"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
)

// Host is the tap's end of the socket. The window that attached last gets the paused messages.
type Host struct {
	info     Info
	table    *dispatch.Table
	listener net.Listener
	running  sync.WaitGroup

	mu      sync.Mutex
	windows []*window
	closed  bool
}

type window struct {
	socket
	gone   chan struct{}
	lastID atomic.Int64
	// decisions has a chan dispatch.Decision for each paused message, by id.
	decisions sync.Map
}

// Register makes a tap appear in the user's windows, which may then pause messages at the table's listeners.
func Register(home string, info Info, table *dispatch.Table) (*Host, error) {
	// A temporary folder keeps other users out, and the path short enough for a socket.
	private, err := os.MkdirTemp(socketParent(), "mcploupe-")
	if err != nil {
		return nil, err
	}
	info.Version = version
	info.Replays = info.Replay != nil
	info.Restarts = info.Restart != nil
	info.Socket = filepath.Join(private, "tap")
	info.path = filepath.Join(Folder(home), filepath.Base(private)+".tap")
	listener, err := net.Listen("unix", info.Socket)
	if err != nil {
		return nil, errors.Join(err, os.Remove(private))
	}
	h := &Host{info: info, table: table, listener: listener}
	h.running.Go(h.accept)
	if err := info.publish(); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

func (i Info) publish() error {
	if err := os.Chmod(i.Socket, 0o600); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(i.path), 0o700); err != nil {
		return err
	}
	return files.WriteBytes(i.path, rawjson.MustEncode(i))
}

func (h *Host) accept() {
	for {
		conn, err := h.listener.Accept()
		if err != nil {
			return
		}
		w := &window{socket: newSocket(conn), gone: make(chan struct{})}
		h.change(func() { h.windows = append(h.windows, w) })
		h.running.Go(func() {
			w.receive(func(received message) { h.handle(w, received) })
			h.change(func() {
				h.windows = slices.DeleteFunc(h.windows, func(other *window) bool { return other == w })
			})
			close(w.gone)
		})
	}
}

// change runs an edit under the lock, and then makes the newest window the table's debugger.
func (h *Host) change(edit func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	edit()
	var debugger dispatch.Debugger
	for _, w := range h.windows {
		debugger = w.pause
		if h.closed {
			_ = w.conn.Close()
		}
	}
	h.table.Attach(debugger)
}

func (h *Host) handle(from *window, received message) {
	if change := received.Breakpoint; change != nil {
		condition, _ := dispatch.CompileExpression(change.Condition) // the window has compiled it too
		h.table.SetSwitches(change.Listener, dispatch.Switches{Breakpoint: change.On, Condition: condition})
		return
	}
	if received.Replay != nil && h.info.Replays {
		if err := h.info.Replay(received.Replay); err != nil {
			from.send(message{ReplayError: err.Error()})
		}
		return
	}
	if received.Restart && h.info.Restarts {
		if err := h.info.Restart(); err != nil {
			from.send(message{RestartError: err.Error()})
		}
		return
	}
	decided, waiting := from.decisions.LoadAndDelete(received.ID)
	if waiting {
		decided.(chan dispatch.Decision) <- received.Decision
	}
}

// pause asks the window for a decision. If the window goes away, the message continues unchanged.
func (w *window) pause(ctx context.Context, paused dispatch.Pause) (decision dispatch.Decision) {
	id := w.lastID.Add(1)
	decided := make(chan dispatch.Decision, 1)
	w.decisions.Store(id, decided)
	defer w.decisions.Delete(id)
	w.send(message{ID: id, Pause: &paused})
	select {
	case decision = <-decided:
	case <-w.gone:
	case <-ctx.Done():
		w.send(message{ID: id})
	}
	return decision
}

// Close removes the tap from the windows.
func (h *Host) Close() {
	h.info.removeFiles()
	_ = h.listener.Close()
	h.change(func() { h.closed = true })
	h.running.Wait()
}

// removeFiles removes a tap's file and socket. A window calls it for a tap that was killed.
// The names must match, so that a damaged file cannot have anything else removed.
func (i Info) removeFiles() {
	_ = os.Remove(i.path)
	if folder := filepath.Dir(i.Socket); filepath.Base(folder)+".tap" == filepath.Base(i.path) {
		_ = os.Remove(i.Socket)
		_ = os.Remove(folder)
	}
}
