// Package eventlog reads a capture as the log shows it: a row for each exchange,
// with notifications, stderr, noise and exits in order between them.
package eventlog

import (
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
)

// Status is the state of an exchange. Other rows have none, unless they report a failure.
type Status string

// The statuses.
const (
	Pending   Status = "pending"
	OK        Status = "ok"
	Failed    Status = "error"
	ToolError Status = "tool-error"
	TimedOut  Status = "timeout"
	Cancelled Status = "cancelled"
)

// IsFailure reports whether something went wrong.
func (s Status) IsFailure() bool { return s == Failed || s == ToolError || s == TimedOut }

// Label is the text that follows the status's symbol in the log, if any.
func (s Status) Label() string {
	switch s {
	case Pending:
		return "pending"
	case ToolError:
		return "tool error"
	case TimedOut:
		return "timed out"
	case Cancelled:
		return "cancelled"
	}
	return ""
}

// Row is one line of the log. Its texts are short, masked and free of control characters.
type Row struct {
	// Position locates its first record in the capture, and More the others.
	Position int64
	More     []int64
	// Seq is the sequence number of its first record, and so the ID of its exchange.
	Seq int64

	Time time.Time
	Kind capture.Kind
	Role jsonrpc.Kind
	Dir  capture.Direction
	// Method is the JSON-RPC method. For a row that is not a message, it says what the row is.
	Method string
	// Name is the tool, prompt or resource.
	Name    string
	ID      string
	Status  Status
	Summary string
	// HasFault says that one of its records is marked with a fault.
	HasFault bool
	Duration time.Duration
	Size     int64
	// Progress is the share of the work that the server has reported as done.
	Progress float32
	// Client names the client that sent a request, if it gave a name.
	Client string
	// timing is not among the rowFields.
	timing httpTiming

	// Steps is the server's trace, where the capture has one.
	Steps []Step
	// Changed says that a listener changed it, and Paused that it waits at a breakpoint.
	Changed, Paused bool
	// traced says that it has steps, even if Steps was not filled in.
	traced bool
}

// Title is the method with the name.
func (r Row) Title() string { return strings.TrimSpace(r.Method + " " + r.Name) }

// Positions lists all the row's records.
func (r Row) Positions() []int64 { return append([]int64{r.Position}, r.More...) }

// Arrow is the symbol for the row's direction.
func (r Row) Arrow() string {
	switch {
	case r.Kind == capture.KindNoise || r.Kind == capture.KindGap || r.Kind == capture.KindUnreadable:
		return "⚠"
	case r.Dir == capture.ToServer:
		return "→"
	case r.Dir == capture.ToClient:
		return "←"
	}
	return "·"
}

// Sign is the symbol for the row's outcome, with its label if it has one.
func (r Row) Sign() string {
	sign := ""
	switch {
	case r.Paused:
		return "● paused"
	case r.Status.IsFailure():
		sign = "✗"
	case r.HasFault && r.Kind == capture.KindMessage:
		sign = "⚠"
	case r.Status == OK:
		sign = "✓"
	}
	if word := r.Status.Label(); word != "" {
		sign = strings.TrimSpace(sign + " " + word)
	}
	if r.Changed {
		return strings.TrimSpace(sign + " changed")
	}
	return sign
}

// inTimeline selects requests, rows with a trace, and faulty messages to a server.
func inTimeline(r *Row) bool {
	return r.Role == jsonrpc.Request || r.traced || r.HasFault && r.Dir == capture.ToServer
}

// String is the row as one line of text.
func (r Row) String() string {
	parts := []string{r.Time.Local().Format(TimeLayout), r.Arrow(), r.Title(), r.Sign(), r.Summary}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func (r *Row) fail(summary string) {
	r.Status = Failed
	r.Summary = summary
}
