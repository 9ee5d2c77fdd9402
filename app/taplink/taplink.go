// Package taplink joins a running tap to the window, over a Unix socket that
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

// Info is how a tap announces itself, in a file of the user's home.
type Info struct {
	Version int    `json:"version"`
	Socket  string `json:"socket"`
	// Name and Line are those of the server behind it, with credentials masked.
	Name string `json:"name"`
	Line string `json:"line"`
	// URL is where it listens, unless that is stdio.
	URL string `json:"url,omitzero"`
	// Capture and Listeners are absolute paths. The listeners file need not exist yet.
	Capture   string `json:"capture"`
	Listeners string `json:"listeners"`

	announcement string
}

// note is a line on the socket. One with neither a hold nor a breakpoint ends the hold of its ID.
type note struct {
	ID       int64             `json:"id,omitzero"`
	Hold     *dispatch.Pause   `json:"hold,omitzero"`
	Decision dispatch.Decision `json:"decision,omitzero"`
	Break    *breakpoint       `json:"break,omitzero"`
}

type breakpoint struct {
	Listener string `json:"listener"`
	On       bool   `json:"on"`
}

// socket sends without waiting, so that an end which has stopped reading holds up nothing.
type socket struct {
	conn   net.Conn
	outbox *wire.Outbox
}

func newSocket(conn net.Conn) socket { return socket{conn, wire.NewOutbox(conn)} }

func (s socket) send(sent note) { s.outbox.Put(rawjson.MustEncode(sent)) }

// receive returns when the other end is gone, with the socket closed.
func (s socket) receive(take func(note)) {
	const longest = 1 << 30
	wire.ReadLines(s.conn, longest, func(packet wire.Packet) {
		var received note
		if rawjson.Decode(packet.Raw, &received) == nil {
			take(received)
		}
	})
	_ = s.conn.Close()
	s.outbox.Wait()
}

// Folder holds the announcements of the running taps, and the listeners of each tapped server.
func Folder(home string) string { return filepath.Join(home, "taps") }
