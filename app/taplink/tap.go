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

// Host is the tap's end. The window that attached last gets the held messages.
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
	// waiting has a chan dispatch.Decision for each held message.
	waiting sync.Map
}

// Register makes a tap appear in the user's windows, which may then hold messages at the table's listeners.
func Register(home string, info Info, table *dispatch.Table) (*Host, error) {
	// A folder of its own keeps others out, and the path short enough for a socket.
	private, err := os.MkdirTemp("", "mcploupe-")
	if err != nil {
		return nil, err
	}
	info.Version, info.Socket = version, filepath.Join(private, "tap")
	info.announcement = filepath.Join(Folder(home), filepath.Base(private)+".tap")
	h := &Host{info: info, table: table}
	if h.listener, err = net.Listen("unix", info.Socket); err != nil {
		return nil, errors.Join(err, os.Remove(private))
	}
	h.running.Go(h.accept)
	if err = errors.Join(os.Chmod(info.Socket, 0o600), os.MkdirAll(Folder(home), 0o700)); err == nil {
		err = files.WriteBytes(info.announcement, rawjson.MustEncode(info))
	}
	if err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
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
			w.receive(func(received note) { h.take(w, received) })
			h.change(func() { h.windows = slices.DeleteFunc(h.windows, func(other *window) bool { return other == w }) })
			close(w.gone)
		})
	}
}

func (h *Host) change(edit func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	edit()
	var debugger dispatch.Debugger
	for _, w := range h.windows {
		if debugger = w.hold; h.closed {
			_ = w.conn.Close()
		}
	}
	h.table.Attach(debugger)
}

func (h *Host) take(from *window, received note) {
	if received.Break != nil {
		h.table.SetSwitches(received.Break.Listener, dispatch.Switches{Breakpoint: received.Break.On})
	} else if decided, waits := from.waiting.LoadAndDelete(received.ID); waits {
		decided.(chan dispatch.Decision) <- received.Decision
	}
}

// hold lets the message go on as it is if the window goes away.
func (w *window) hold(ctx context.Context, held dispatch.Pause) (decision dispatch.Decision) {
	id, decided := w.lastID.Add(1), make(chan dispatch.Decision, 1)
	w.waiting.Store(id, decided)
	defer w.waiting.Delete(id)
	w.send(note{ID: id, Hold: &held})
	select {
	case decision = <-decided:
	case <-w.gone:
	case <-ctx.Done():
		w.send(note{ID: id})
	}
	return decision
}

// Close takes the tap out of the windows.
func (h *Host) Close() {
	h.info.withdraw()
	_ = h.listener.Close()
	h.change(func() { h.closed = true })
	h.running.Wait()
}

// withdraw removes what it can. A window removes what a killed tap has left.
func (i Info) withdraw() {
	_ = os.Remove(i.announcement)
	if folder := filepath.Dir(i.Socket); filepath.Base(folder)+".tap" == filepath.Base(i.announcement) {
		_ = os.Remove(i.Socket)
		_ = os.Remove(folder)
	}
}
