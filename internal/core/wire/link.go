package wire

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/secret"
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
	// Truncated is set if the packet was over the size limit, and Raw is only its start.
	Truncated bool
	// Exceeded is the limit that a truncated packet was over, unless that is the message limit.
	Exceeded error
	// Via is the request in whose HTTP response the packet came, if any.
	Via jsonrpc.ID
	// Time is when the packet arrived. The zero value means now.
	Time time.Time
}

// Message is a recorded message.
type Message struct {
	jsonrpc.Message
	// Exchange links further records to this one's row in the log.
	Exchange int64
	// ReplyTo is the id of the request that a response was paired with. The response itself may lack that id.
	ReplyTo jsonrpc.ID
}

// Frame is a packet that has been recorded and parsed.
type Frame struct {
	Seq      int64
	Dir      capture.Direction
	Messages []Message
	Batch    bool
	Packet   Packet
	Via      jsonrpc.ID
	// Err says why there are no messages: noise, or a *LimitError.
	Err error
	// Start is what could be read of a message that is over a limit.
	Start jsonrpc.Message
}

// Link records one connection, and pairs its requests with their replies.
type Link struct {
	MaxMessage int

	store   *capture.Store
	id      string
	known   secret.Set
	relayed func(capture.Record) int64

	closesConnections atomic.Bool
	redirect          atomic.Pointer[string]
	// streams has the functions of WatchUnfinished, by request id.
	streams sync.Map

	mu      sync.Mutex
	session string
	open    map[requestKey]*exchange
	tokens  map[requestKey]*exchange
	// probe is a server/discover that was sent with no other request open, until any response follows it.
	probe requestKey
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

// NewLink returns the link for a new connection. The store may be nil.
func NewLink(store *capture.Store, maxMessage int) *Link {
	return &Link{
		MaxMessage: maxMessage, store: store, id: uuid.NewString(),
		open: map[requestKey]*exchange{}, tokens: map[requestKey]*exchange{},
	}
}

// NewRelayLink returns a link that records no packets, for a proxy that records them
// itself as it forwards them. All other records go to record.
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
	record.Connection = l.id
	record.Session = cmp.Or(record.Session, l.session)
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
	return l.append(capture.Record{
		Kind: capture.KindAbandoned, Exchange: request.Exchange, Outcome: outcome, Error: reason,
	})
}

// OpenRequests counts the requests that have had no response.
func (l *Link) OpenRequests() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.open)
}

// Awaited returns the keys of the requests, sent in dir, that are still to be answered.
func (l *Link) Awaited(dir capture.Direction) (ids []jsonrpc.ID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for key, open := range l.open {
		if key.dir == dir && !open.abandoned {
			ids = append(ids, key.id)
		}
	}
	return ids
}

// Awaits reports whether the request with that id, sent in dir, is still to be answered.
func (l *Link) Awaits(dir capture.Direction, id jsonrpc.ID) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	open := l.open[requestKey{dir, id.Key()}]
	return open != nil && !open.abandoned
}
