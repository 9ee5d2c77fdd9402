// Package capture stores everything that happens on a connection, in order, in
// a JSON Lines file. docs/capture-format.md describes the file.
package capture

import (
	"encoding/json"
	"net/http"
	"time"
)

// Kind says what a record is about. A reader must expect kinds that it does not know.
type Kind string

// The kinds of record.
const (
	KindMessage      Kind = "message"       // a JSON-RPC message or batch
	KindNoise        Kind = "noise"         // bytes where a message should have been
	KindStderr       Kind = "stderr"        // a line of the server's stderr
	KindConnect      Kind = "connect"       // an attempt to connect begins
	KindDisconnect   Kind = "disconnect"    // a connection is over
	KindProcess      Kind = "process"       // the server's process started
	KindExit         Kind = "exit"          // the server's process ended
	KindHTTPRequest  Kind = "http-request"  // an HTTP request's method, URL and headers
	KindHTTPResponse Kind = "http-response" // an HTTP response's status and headers
	KindHTTPBody     Kind = "http-body"     // an HTTP body that is not a JSON-RPC reply
	KindStream       Kind = "stream"        // a part of an event stream that has no message
	KindAbandoned    Kind = "abandoned"     // a request was cancelled, timed out or failed
	KindNote         Kind = "note"          // a remark, or a fault found in an earlier record
	KindEvent        Kind = "event"         // a server dispatched an event
	KindListener     Kind = "listener"      // a listener ran, or was skipped
	KindHold         Kind = "hold"          // a message is paused at a breakpoint
	KindHandler      Kind = "handler"       // a server's handler returned
	KindAdapter      Kind = "adapter"       // a tracing adapter attached, explained a missing event, or sent a bad line
	KindAuth         Kind = "auth"          // a step of authorization begins, or with an Outcome ends
	KindApp          Kind = "app"           // a message between an MCP App's view and its host, or with a Fault a problem of the view
	KindGap          Kind = "gap"           // records that could not be written
	KindUnreadable   Kind = "unreadable"    // a damaged line of the file; never written
)

// Direction is the way a message traveled.
type Direction string

// The two directions.
const (
	ToServer Direction = "to-server"
	ToClient Direction = "to-client"
)

// Reverse returns the direction in which a reply travels.
func (d Direction) Reverse() Direction {
	if d == ToServer {
		return ToClient
	}
	return ToServer
}

// Outcome is how a step ended.
type Outcome string

// Why a request was abandoned.
const (
	OutcomeCancelled Outcome = "cancelled"
	OutcomeTimeout   Outcome = "timeout"
	OutcomeFailed    Outcome = "failed"
)

// OutcomeOK ends a step of authorization that did not fail.
const OutcomeOK Outcome = "ok"

// What a listener did, unless it failed.
const (
	OutcomeSkipped   Outcome = "skipped"
	OutcomeUnchanged Outcome = "unchanged"
	OutcomeChanged   Outcome = "changed"
	OutcomeHeld      Outcome = "held"
	OutcomeAnswered  Outcome = "answered" // it responded, and the handler was not called
)

// Reason is why a listener was skipped, or why its failure stopped nothing.
type Reason string

// The reasons.
const (
	ReasonOnlyObserves Reason = "only-observes" // it failed, and the message went on
	ReasonNoMatch      Reason = "no-match"      // its condition was false
	ReasonNotReached   Reason = "not-reached"   // an earlier listener ended the chain
)

// Event is the name of something that a server dispatches to its listeners.
type Event string

// The events.
const (
	EventRequest          Event = "request"
	EventResponse         Event = "response"
	EventError            Event = "error"
	EventNotification     Event = "notification"
	EventToolsChanged     Event = "tools-changed"
	EventResourcesChanged Event = "resources-changed"
	EventTemplatesChanged Event = "templates-changed"
	EventPromptsChanged   Event = "prompts-changed"

	EventServerRequest      Event = "server-request"
	EventServerNotification Event = "server-notification"
	EventClientResponse     Event = "client-response"
)

// NewExchange is a placeholder for Record.Exchange, which Append replaces with the record's own Seq.
const NewExchange int64 = -1

// Record is one thing that happened. Which fields are set depends on Kind.
type Record struct {
	Seq  int64     `json:"seq"`
	Time time.Time `json:"time"`
	Kind Kind      `json:"kind"`

	Connection string `json:"connection,omitzero"`
	Session    string `json:"session,omitzero"`
	// Exchange is the Seq of the message that this record belongs to.
	Exchange int64     `json:"exchange,omitzero"`
	Dir      Direction `json:"dir,omitzero"`

	// Raw is the bytes as they were on the wire, without EOL.
	Raw []byte `json:"-"`
	// EOL is the line ending that followed Raw on a stream of lines.
	EOL string `json:"eol,omitzero"`
	// Truncated is set if the content was over a limit, and Raw is only its start.
	Truncated bool `json:"truncated,omitzero"`
	// Masked is set if a credential was replaced before recording.
	Masked bool `json:"masked,omitzero"`

	Note    string  `json:"note,omitzero"`
	Fault   string  `json:"fault,omitzero"`
	Outcome Outcome `json:"outcome,omitzero"`
	Error   string  `json:"error,omitzero"`
	// Lost is the number of records missing before a gap.
	Lost int64 `json:"lost,omitzero"`

	Event  Event  `json:"event,omitzero"`
	Method string `json:"method,omitzero"`
	// Client describes the session, on the first event of a message.
	Client   json.RawMessage `json:"client,omitzero"`
	Listener string          `json:"listener,omitzero"`
	Priority int             `json:"priority,omitzero"`
	// ByUser marks what the user did by hand at a breakpoint. Listener is then "you".
	ByUser bool `json:"byUser,omitzero"`
	// Source is the file and line where the listener was defined.
	Source string `json:"source,omitzero"`
	// DurationNS is how long a listener or a handler took, up to Time.
	DurationNS *int64 `json:"durationNs,omitzero"`
	// Before and After are the message, where a listener changed it.
	Before string `json:"before,omitzero"`
	After  string `json:"after,omitzero"`
	Stack  string `json:"stack,omitzero"`
	Reason Reason `json:"reason,omitzero"`
	// Language is set on what an adapter reported from inside another server, such as "python".
	Language string `json:"language,omitzero"`

	Process *Process `json:"process,omitzero"`
	HTTP    *HTTP    `json:"http,omitzero"`
	SSE     *SSE     `json:"sse,omitzero"`
}

// Process describes the start or the end of a server's process.
type Process struct {
	PID     int      `json:"pid"`
	Command string   `json:"command,omitzero"`
	Args    []string `json:"args,omitempty"`
	// Env holds the KEY=VALUE pairs added to the inherited environment.
	Env        []string `json:"env,omitempty"`
	Dir        string   `json:"cwd,omitzero"`
	ExitStatus *int     `json:"exitStatus,omitzero"`
	Signal     string   `json:"signal,omitzero"`
}

// HTTP is a request or a response without its body.
type HTTP struct {
	Method string      `json:"method,omitzero"`
	URL    string      `json:"url,omitzero"`
	Status int         `json:"status,omitzero"`
	Header http.Header `json:"header,omitempty"`
	// Timing is set on a response that the client received.
	Timing *Timing `json:"timing,omitzero"`
}

// Timing is how long the phases of an HTTP request took, in nanoseconds. A reused connection has only WaitNS.
type Timing struct {
	DNSNS     int64 `json:"dnsNs,omitzero"`
	ConnectNS int64 `json:"connectNs,omitzero"`
	TLSNS     int64 `json:"tlsNs,omitzero"`
	// WaitNS is from the request being written to the first byte of the response.
	WaitNS int64 `json:"waitNs,omitzero"`
}

// SSE is what an event of a stream held besides its data.
type SSE struct {
	Event    string   `json:"event,omitzero"`
	ID       *string  `json:"id,omitzero"`
	RetryMS  *int64   `json:"retry,omitzero"`
	Comments []string `json:"comments,omitempty"`
}
