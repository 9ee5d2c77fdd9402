package wire

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/rawjson"
	"mcploupe/internal/secret"
)

// DefaultMaxMessage is the size limit of a message unless another is chosen.
const DefaultMaxMessage = 64 << 20

// keptStart is how much of a message past the size limit is recorded.
const keptStart = 64 << 10

// Packet is bytes that crossed a transport as one piece.
type Packet struct {
	Raw []byte
	EOL string
	SSE *capture.SSE
	// Truncated says that Raw is the start of something past the size limit.
	Truncated bool
	// Via is the request in whose HTTP response the packet came, if any.
	Via jsonrpc.ID
	// Time is when it arrived, if that is not now.
	Time time.Time
}

// Message is a recorded message.
type Message struct {
	jsonrpc.Message
	// Exchange links further records to this one's row in the log.
	Exchange int64
}

// Frame is what a recorded packet turned out to be.
type Frame struct {
	Seq      int64
	Messages []Message
	Batch    bool
	Packet   Packet
	Via      jsonrpc.ID
	// Err says why there are no messages: noise, or a *LimitError.
	Err error
	// Start is what could be read of a message past a limit.
	Start jsonrpc.Message
}

// Link records one connection, and pairs its requests with their replies.
type Link struct {
	MaxMessage int

	store   *capture.Store
	id      string
	known   secret.Set
	relayed func(capture.Record) int64

	mu      sync.Mutex
	session string
	open    map[requestKey]*exchange
	tokens  map[requestKey]*exchange
}

type requestKey struct {
	dir capture.Direction
	id  jsonrpc.ID
}

type exchange struct {
	seq       int64
	token     jsonrpc.ID
	abandoned bool
}

// NewLink starts the record of a connection. The store may be nil.
func NewLink(store *capture.Store, maxMessage int) *Link {
	return &Link{
		MaxMessage: maxMessage, store: store, id: uuid.NewString(),
		open: map[requestKey]*exchange{}, tokens: map[requestKey]*exchange{},
	}
}

// NewRelayLink returns a link for the far side of a relay, which records the
// packets itself, as it passes them on. All other records go to record.
func NewRelayLink(maxMessage int, record func(capture.Record) int64) *Link {
	link := NewLink(nil, maxMessage)
	link.relayed = record
	return link
}

// RecordsTo reports whether the link's records go to store.
func (l *Link) RecordsTo(store *capture.Store) bool { return l.store == store }

// SetSession names the session of the records that follow.
func (l *Link) SetSession(session string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.session = session
}

// Record appends a record of this connection, and returns its Seq.
func (l *Link) Record(record capture.Record) int64 {
	if l.relayed != nil {
		return l.relayed(record)
	}
	l.mask(&record)
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.append(record)
}

func (l *Link) append(record capture.Record) int64 {
	record.Connection, record.Session = l.id, cmp.Or(record.Session, l.session)
	return l.store.Append(record)
}

// Abandon records that the request with that id, sent in dir, is no longer
// awaited. A reply that still comes is marked as late.
func (l *Link) Abandon(dir capture.Direction, request Message, outcome capture.Outcome, reason string) int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if open := l.open[requestKey{dir, request.ID.Key()}]; open != nil {
		open.abandoned = true
	}
	return l.append(capture.Record{Kind: capture.KindAbandoned, Exchange: request.Exchange, Outcome: outcome, Error: reason})
}

// Awaits reports whether the request with that id, sent in dir, is still to be answered.
func (l *Link) Awaits(dir capture.Direction, id jsonrpc.ID) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	open := l.open[requestKey{dir, id.Key()}]
	return open != nil && !open.abandoned
}

// Observe records a packet. Only its envelope is read first, to label the
// record; nothing acts on a packet before it is in the capture.
func (l *Link) Observe(dir capture.Direction, packet Packet) Frame {
	frame := l.read(packet)
	record := capture.Record{Time: packet.Time, Kind: capture.KindMessage, Dir: dir, Raw: packet.Raw, EOL: packet.EOL, SSE: packet.SSE, Truncated: packet.Truncated}
	if packet.Truncated {
		record.Raw = packet.Raw[:min(len(packet.Raw), keptStart)]
	}
	if frame.Batch {
		record.Note = fmt.Sprintf("A batch of %d messages, which only revision 2025-03-26 allows.", len(frame.Messages))
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if frame.Err != nil {
		l.labelRefused(&record, frame)
	}
	var faults []string
	for i := range frame.Messages {
		message := &frame.Messages[i]
		if fault := l.pair(dir, message, packet.Via); fault != "" {
			faults = append(faults, fault)
		}
		record.Exchange = cmp.Or(record.Exchange, message.Exchange)
	}
	record.Fault = cmp.Or(record.Fault, strings.Join(slices.Compact(faults[:min(len(faults), 8)]), " "))
	frame.Seq = l.append(record)
	for i := range frame.Messages {
		l.remember(dir, &frame.Messages[i], frame.Seq)
	}
	return frame
}

func (l *Link) read(packet Packet) Frame {
	frame := Frame{Packet: packet, Via: packet.Via}
	var messages []jsonrpc.Message
	if packet.Truncated {
		frame.Err = &LimitError{Bytes: l.MaxMessage}
	} else if messages, frame.Batch, frame.Err = jsonrpc.Parse(packet.Raw); errors.Is(frame.Err, jsonrpc.ErrTooDeep) {
		frame.Err = &LimitError{}
	}
	if _, overLimit := errors.AsType[*LimitError](frame.Err); overLimit {
		frame.Start = jsonrpc.Peek(packet.Raw[:min(len(packet.Raw), keptStart)])
	}
	for _, message := range messages {
		frame.Messages = append(frame.Messages, Message{Message: message})
	}
	return frame
}

func (l *Link) labelRefused(record *capture.Record, frame Frame) {
	record.Fault = "This is " + frame.Err.Error() + "."
	id := frame.Via
	switch frame.Start.Kind {
	case jsonrpc.Response:
		id = cmp.Or(frame.Start.ID, id)
	case 0:
		record.Kind = capture.KindNoise
		if record.Dir == capture.ToClient && record.EOL != "" {
			record.Fault += " Stdout is for JSON-RPC messages only: log to stderr."
		}
	}
	if open := l.open[requestKey{record.Dir.Reverse(), id.Key()}]; open != nil {
		record.Exchange = open.seq
	}
}

// pair finds the exchange that a message belongs to, and returns its fault.
func (l *Link) pair(dir capture.Direction, message *Message, via jsonrpc.ID) (fault string) {
	switch message.Kind {
	case jsonrpc.Request:
		message.Exchange = capture.NewExchange
		if open := l.open[requestKey{dir, message.ID.Key()}]; open != nil && !open.abandoned {
			fault = fmt.Sprintf("The id %s belongs to a request that is still open.", message.ID)
		}
	case jsonrpc.Response:
		fault = l.pairResponse(dir, message, via)
	case jsonrpc.Notification:
		fault = l.pairNotification(dir, message)
	}
	if problem := cmp.Or(message.Malformed, message.Fault); problem != "" {
		return "This message is malformed: " + problem + "."
	}
	return fault
}

func (l *Link) pairResponse(dir capture.Direction, message *Message, via jsonrpc.ID) (fault string) {
	key := requestKey{dir.Reverse(), cmp.Or(message.ID, via).Key()}
	open := l.open[key]
	switch {
	case open == nil && message.ID == "":
		return "This reply has no id, so it answers no request."
	case open == nil:
		return fmt.Sprintf("This is a reply to the id %s, which no open request has.", message.ID)
	case open.abandoned:
		fault = "This reply came late: its request was no longer awaited."
	}
	message.Exchange = open.seq
	delete(l.open, key)
	// The progress of a task goes on after the short reply that announces it.
	if len(message.Result) > keptStart || open.token == "" || rawjson.Get(message.Result, "task", "taskId") == nil {
		delete(l.tokens, requestKey{key.dir, open.token})
	}
	return fault
}

func (l *Link) pairNotification(dir capture.Direction, message *Message) (fault string) {
	var open *exchange
	switch message.Method {
	case schema.NotifyProgress:
		open = l.tokens[requestKey{dir.Reverse(), IDAt(message.Params, "progressToken")}]
		if open == nil {
			fault = "This progress is for a token that no open request has."
		}
	case schema.NotifyCancelled:
		if open = l.open[requestKey{dir, IDAt(message.Params, "requestId")}]; open != nil {
			open.abandoned = true
		}
	case schema.NotifyAcknowledged:
		open = l.open[requestKey{dir.Reverse(), IDAt(message.Params, "_meta", schema.MetaSubscriptionID)}]
	case schema.NotifyInitialized, schema.NotifyLog, schema.NotifyToolsChanged, schema.NotifyResourcesChanged,
		schema.NotifyPromptsChanged, schema.NotifyRootsChanged, schema.NotifyResourceUpdated,
		schema.NotifyElicitComplete, schema.NotifyTaskStatus, schema.NotifyTask:
	default:
		fault = "The protocol has no notification of this name."
	}
	if open != nil {
		message.Exchange = open.seq
	}
	return fault
}

// remember notes a request as open, now that its record has a Seq.
func (l *Link) remember(dir capture.Direction, message *Message, seq int64) {
	if message.Kind == jsonrpc.Response && message.Exchange != 0 {
		return
	}
	message.Exchange = seq
	if message.Kind != jsonrpc.Request || message.ID == "" {
		return
	}
	open := &exchange{seq: seq, token: IDAt(message.Params, "_meta", schema.MetaProgressToken)}
	l.open[requestKey{dir, message.ID.Key()}] = open
	if open.token != "" {
		l.tokens[requestKey{dir, open.token}] = open
	}
}

// IDAt returns the id or progress token at a path of params, ready to be compared.
func IDAt(params []byte, path ...string) jsonrpc.ID {
	return jsonrpc.ID(rawjson.Get(params, path...)).Key()
}
