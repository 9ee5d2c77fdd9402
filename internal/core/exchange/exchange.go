// Package exchange reads a capture as requests with their replies. It keeps
// only their positions in memory, and reads bodies on demand.
//
// Read reads a whole capture. Code that follows a growing capture pairs replies with Pending, as Read does.
package exchange

import (
	"fmt"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
)

// Place is where a message is: a record, and an index within its batch. The zero Place is nowhere.
type Place struct {
	Position int64
	Index    int
	part     part
}

// Exchange is a request and its outcome, a notification, or an HTTP request that carried neither.
type Exchange struct {
	// Kind is zero, and Method empty, where there is only HTTP.
	Kind   jsonrpc.Kind
	Method string
	ID     jsonrpc.ID
	Dir    capture.Direction

	Connection, Session string
	// Address is the URL or the command line of the connection, if the capture has it.
	Address    string
	Start, End time.Time

	Request, Reply Place
	// During has the progress and the log messages that came before the reply.
	During []Place
	// Steps are the positions of its events, listeners and handler.
	Steps []int64
	Trip  Trip
	// Altered is what the user and jq listeners did to it. Request and Reply are what the client sent and received.
	Altered Alteration

	// Outcome and Error say why the request was abandoned, if it was.
	Outcome capture.Outcome
	Error   string
}

// Trip has the positions of the records of one HTTP request, or 0 for each that is missing.
type Trip struct{ Request, RequestBody, Response, ResponseBody int64 }

// Asked reports whether this is a request of the client.
func (e *Exchange) Asked() bool { return e.Kind == jsonrpc.Request && e.Dir == capture.ToServer }

// Answered reports whether there is a reply.
func (e *Exchange) Answered() bool { return e.Reply != Place{} }

// Capture is the exchanges of a store, in the order in which they began.
type Capture struct {
	Exchanges []*Exchange
	store     *capture.Store
}

// Record reads a record. At position 0 it is empty.
func (c *Capture) Record(position int64) (capture.Record, error) {
	if position == 0 {
		return capture.Record{}, nil
	}
	return c.store.Record(position)
}

// Message reads a message. At the zero Place it is empty.
func (c *Capture) Message(at Place) (jsonrpc.Message, error) {
	record, err := c.Record(at.Position)
	if err != nil || at.Position == 0 {
		return jsonrpc.Message{}, err
	}
	messages := messagesOf(at.part.of(record))
	if at.Index >= len(messages) {
		return jsonrpc.Message{}, fmt.Errorf("record %d of %s has changed since it was read", at.Position, c.store.Path())
	}
	return messages[at.Index], nil
}

// Messages reads the request of an exchange, and its reply.
func (c *Capture) Messages(e *Exchange) (request, reply jsonrpc.Message, err error) {
	request, err = c.Message(e.Request)
	if err != nil {
		return request, reply, err
	}
	reply, err = c.Message(e.Reply)
	return request, reply, err
}

// messagesOf parses a record's text. For a message that exceeded a limit, it returns only the envelope, marked malformed.
func messagesOf(raw []byte) []jsonrpc.Message {
	messages, _, err := jsonrpc.Parse(raw)
	if err != nil {
		start := jsonrpc.Peek(raw)
		start.Raw = raw
		start.Malformed = "the message was not recorded in full"
		return []jsonrpc.Message{start}
	}
	return messages
}
