package dispatch

import (
	"errors"
	"fmt"
	"log"
	"runtime/debug"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// Panic is a recovered panic.
type Panic struct {
	// Text is the value that was passed to panic, and Stack the calls that led there.
	Text, Stack string
}

func (p *Panic) Error() string { return "panic: " + p.Text }

// RemoteError is an exception in another process.
type RemoteError struct {
	Text, Stack string
}

func (e *RemoteError) Error() string { return e.Text }

// HarmlessError is the failure of a listener that only observes. It is recorded, and the message goes on.
type HarmlessError struct{ Err error }

func (e *HarmlessError) Error() string { return e.Err.Error() }

// CatchPanic runs work, and returns its panic as a *Panic.
func CatchPanic(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			// Drop the frames of this function and of panic itself.
			_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
			lines := strings.SplitN(stack, "\n", 3)
			err = &Panic{fmt.Sprint(value), lines[len(lines)-1]}
		}
	}()
	return work()
}

// LogUnrecordedPanic logs the panic in a record that got no Seq from a capture. The client is never told its cause.
func LogUnrecordedPanic(seq int64, record capture.Record) {
	if seq != 0 || record.Stack == "" {
		return
	}
	if record.Kind == capture.KindHandler {
		log.Printf("the handler of %q failed: %s\n%s", record.Method, record.Error, record.Stack)
		return
	}
	log.Printf("the listener %q failed on %s: %s\n%s", record.Listener, record.Event, record.Error, record.Stack)
}

// MarkFailed writes a failure into the record of a listener or a handler.
func MarkFailed(record *capture.Record, err error) {
	record.Outcome = capture.OutcomeFailed
	record.Error = err.Error()
	if panicked, ok := errors.AsType[*Panic](err); ok {
		record.Stack = panicked.Stack
	}
	if thrown, ok := errors.AsType[*RemoteError](err); ok {
		record.Stack = thrown.Stack
	}
}

// ProtocolError returns the error that the client gets. A panic's text is left out, since it may hold secrets.
func ProtocolError(err error) *jsonrpc.Error {
	if chosen, ok := errors.AsType[*jsonrpc.Error](err); ok && (chosen.Data == nil || rawjson.Valid(chosen.Data)) {
		return chosen
	}
	if _, panicked := errors.AsType[*Panic](err); panicked {
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "Internal error"}
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
}
