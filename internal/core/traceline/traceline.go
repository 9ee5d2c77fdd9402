// Package traceline has the lines that a tracer and an adapter exchange. docs/adapter-protocol.md describes them.
package traceline

import (
	"encoding/json"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
)

const (
	// Version is the version of the protocol.
	Version = 1
	// Variable names the environment variable with the tracer's URL: tcp://:SECRET@HOST:PORT.
	Variable = "MCPLOUPE_TRACE"
	// MaxLine is the longest line that a tracer accepts.
	MaxLine = 64 << 20
)

// Type says what a line from an adapter is.
type Type string

// The types of line.
const (
	Hello   Type = "hello"
	Begin   Type = "begin"
	Event   Type = "event"
	Enter   Type = "enter"
	Wait    Type = "wait"
	Leave   Type = "leave"
	Skip    Type = "skip"
	Handler Type = "handler"
	Note    Type = "note"
	End     Type = "end"
)

// Outcome is how a listener's turn ended, if not in the usual way.
type Outcome string

// The outcomes.
const (
	Answered Outcome = "answered"
	Stopped  Outcome = "stopped"
	Skipped  Outcome = "skipped"
)

// Listener identifies a listener in the server.
type Listener struct {
	Name     string `json:"name"`
	Source   string `json:"source,omitzero"`
	Priority int    `json:"priority,omitzero"`
	// Events is set only in a hello.
	Events []capture.Event `json:"events,omitempty"`
}

// Line is a line from an adapter. Which fields are set depends on Type.
type Line struct {
	Type Type  `json:"type"`
	Flow int64 `json:"flow,omitzero"`

	Version    int        `json:"version,omitzero"`
	Secret     string     `json:"secret,omitzero"`
	Language   string     `json:"language,omitzero"`
	PID        int        `json:"pid,omitzero"`
	SDK        string     `json:"sdk,omitzero"`
	SDKVersion string     `json:"sdkVersion,omitzero"`
	Listeners  []Listener `json:"listeners,omitempty"`
	Problem    string     `json:"problem,omitzero"`
	Responds   bool       `json:"responds,omitzero"`

	Session    string          `json:"session,omitzero"`
	Event      capture.Event   `json:"event,omitzero"`
	Listener   *Listener       `json:"listener,omitzero"`
	Ticket     int64           `json:"ticket,omitzero"`
	Refused    string          `json:"refused,omitzero"`
	DurationNS int64           `json:"durationNs,omitzero"`
	Outcome    Outcome         `json:"outcome,omitzero"`
	Source     string          `json:"source,omitzero"`
	Error      string          `json:"error,omitzero"`
	Stack      string          `json:"stack,omitzero"`
	Text       string          `json:"text,omitzero"`
	Reconnect  schema.Revision `json:"reconnect,omitzero"`
	Message    json.RawMessage `json:"message,omitzero"`
}

// Action is what the tracer tells an adapter to do.
type Action string

// The actions.
const (
	Continue Action = "continue"
	Pause    Action = "pause"
	Replace  Action = "replace"
	Fail     Action = "fail"
	// Respond is sent only to an adapter whose hello has Responds.
	Respond Action = "respond"
)

// Reply is the tracer's answer to an enter or a wait.
type Reply struct {
	Flow    int64           `json:"flow"`
	Action  Action          `json:"action"`
	Ticket  int64           `json:"ticket,omitzero"`
	Message json.RawMessage `json:"message,omitzero"`
	Result  json.RawMessage `json:"result,omitzero"`
	Error   *jsonrpc.Error  `json:"error,omitzero"`
}
