// Package taplink connects a running tap to the window's debugger, over a Unix socket that
// only their user can open. Records do not cross it: the window reads the tap's capture.
package taplink

import (
	"net"
	"path/filepath"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/wire"
)

const version = 1

// Info describes a running tap. The tap writes it to a file in Folder.
type Info struct {
	Version int    `json:"version"`
	Socket  string `json:"socket"`
	// Name and Line are the tapped server's name and its command line or URL, with credentials masked.
	Name string `json:"name"`
	Line string `json:"line"`
	// Agent says that it is `mcploupe mcp`, which a coding agent drives.
	Agent bool `json:"agent,omitzero"`
	// URL is where it listens, unless that is stdio.
	URL string `json:"url,omitzero"`
	// Capture and Listeners are absolute paths. The listeners file need not exist yet.
	// `mcploupe trace` has none, since it forwards no traffic.
	Capture   string `json:"capture"`
	Listeners string `json:"listeners"`
	// Replay, in the tap's own process, sends a request again. Register sets Replays if there is one.
	Replay  func(request []byte) error `json:"-"`
	Replays bool                       `json:"replays,omitzero"`
	// Restart, in the tap's own process, starts to restart the server. Register sets Restarts if there is one.
	Restart  func() error `json:"-"`
	Restarts bool         `json:"restarts,omitzero"`

	// path is the file that holds this Info.
	path string
}

// message is one line on the socket. The tap sends an ID with a Pause, or an ID alone to withdraw
// that pause. The window sends an ID with a Decision, or a Breakpoint, or a request to Replay, or Restart.
// The tap answers the last two only if it refuses, with ReplayError or RestartError.
type message struct {
	ID           int64             `json:"id,omitzero"`
	Pause        *dispatch.Pause   `json:"hold,omitzero"`
	Decision     dispatch.Decision `json:"decision,omitzero"`
	Breakpoint   *breakpoint       `json:"break,omitzero"`
	Replay       []byte            `json:"replay,omitzero"`
	ReplayError  string            `json:"replayError,omitzero"`
	Restart      bool              `json:"restart,omitzero"`
	RestartError string            `json:"restartError,omitzero"`
}

type breakpoint struct {
	Listener string `json:"listener"`
	On       bool   `json:"on"`
	// Condition is jq, or "".
	Condition string `json:"condition,omitzero"`
}

// socket sends without waiting, so that a peer which has stopped reading blocks nothing.
type socket struct {
	conn   net.Conn
	outbox *wire.Outbox
}

func newSocket(conn net.Conn) socket {
	outbox := wire.NewOutbox(conn)
	// A lost line would leave a message paused for ever. Hanging up resumes them all.
	outbox.OnFull = func() { _ = conn.Close() }
	return socket{conn, outbox}
}

func (s socket) send(sent message) { s.outbox.Put(rawjson.MustEncode(sent)) }

// receive returns when the other end is gone, with the socket closed.
func (s socket) receive(handle func(message)) {
	const maxLine = 1 << 30
	wire.ReadLines(s.conn, maxLine, func(packet wire.Packet) {
		var received message
		if rawjson.Decode(packet.Raw, &received) == nil {
			handle(received)
		}
	})
	_ = s.conn.Close()
	s.outbox.Wait()
}

// Folder returns the folder with a file for each running tap, and the listeners of each tapped server.
func Folder(home string) string { return filepath.Join(home, "taps") }
