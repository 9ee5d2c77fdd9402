package client

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// This file handles what arrives in place of a usable reply. What is plainly
// a call's reply ends that call. The rest is kept as evidence for its error.

// echoWait lets the real reply win where a server logs a copy of it to stdout first.
const echoWait = 250 * time.Millisecond

const echoIDHint = "The server must answer each request with that request's id, unchanged."

var contentLength = regexp.MustCompile(`(?i)^content-length: *\d+$`)

var errFraming = errors.New("it starts with a Content-Length header, the framing of the Language Server Protocol")

// unusedOutput is the last thing that the server wrote and that answered no request.
type unusedOutput struct {
	text string
	// lastID is the number of the newest request at that time.
	lastID int64
}

// handleResponse settles the call that a response answers.
func (c *connection) handleResponse(message wire.Message, frame wire.Frame) {
	id := cmp.Or(message.ReplyTo, message.ID, frame.Via)
	c.settle(id, outcome{reply: message.Message, seq: frame.Seq})
	if message.ReplyTo == "" || frame.Via != "" && frame.Via != id {
		c.handleStray(message.Message, frame)
	}
}

// handleStray deals with a response that matches no request, or that came in the HTTP response to another.
func (c *connection) handleStray(message jsonrpc.Message, frame wire.Frame) {
	if call := c.awaited(asNumber(message.ID)); call != nil {
		call.failMalformed(c, frame.Seq, wrongID(message.ID, call.id), echoIDHint)
		return
	}
	var calls []*call
	switch own := c.awaited(frame.Via); {
	case own != nil:
		calls = append(calls, own)
	case frame.Via == "" && wire.IsPlaceholderID(message.ID):
		calls = c.allAwaited()
	default:
		c.keepUnused(message.Raw)
	}
	for _, call := range calls {
		if call.connecting && message.Result != nil && wire.IsPlaceholderID(message.ID) {
			// Nothing else has been asked yet.
			call.failMalformed(c, frame.Seq, wrongID(message.ID, call.id), echoIDHint)
		} else {
			call.noteStray(message)
		}
	}
}

// asNumber returns the integer that an id such as "2" or 2.0 stands for, or "".
func asNumber(id jsonrpc.ID) jsonrpc.ID {
	number, err := strconv.ParseFloat(rawjson.Plain([]byte(id)), 64)
	if err != nil {
		return ""
	}
	return jsonrpc.ID(strconv.FormatFloat(number, 'f', -1, 64))
}

func wrongID(got, want jsonrpc.ID) error {
	if rawjson.Kind([]byte(got)) == '"' {
		return fmt.Errorf("its id is the string %.80s, but the request's id is the number %s", got, want)
	}
	return fmt.Errorf("its id is %.80s, but the request's id is %s", cmp.Or(got, "null or missing"), want)
}

func (c *call) failMalformed(conn *connection, seq int64, cause error, hint string) {
	failure := malformedResult(c.label(), cause)
	failure.Hint = hint
	conn.settle(c.id, outcome{err: failure, seq: seq})
}

// noteStray keeps and reports the first stray response that may have been meant for this call.
func (c *call) noteStray(message jsonrpc.Message) {
	if c.stray.Load() != nil {
		return
	}
	id := "no id"
	if message.ID != "" {
		id = fmt.Sprintf("the id %.80s", message.ID)
	}
	what := "a response"
	quoted := human.Line(string(message.Raw[:min(len(message.Raw), maxQuoted)]), 200)
	if message.Error != nil {
		what = "an error"
		quoted = fmt.Sprintf("Error %d: %s", message.Error.Code, human.Line(message.Error.Message, maxQuoted))
	}
	text := fmt.Sprintf("The server sent %s with %s, while this request has the id %s. %s", what, id, c.id, quoted)
	text = human.Ended(text)
	first := c.stray.CompareAndSwap(nil, &text)
	if first && c.onWarning != nil {
		c.onWarning(text)
	}
}

// handleNoise looks for a reply in something that is not a JSON-RPC message.
func (c *connection) handleNoise(frame wire.Frame) {
	raw := frame.Packet.Raw
	c.keepUnused(raw)
	isLine := frame.Packet.EOL != ""
	if isLine && contentLength.Match(raw) {
		c.failFraming(frame.Seq)
		return
	}
	var reply brokenReply
	reply.scan(raw)
	if isLine {
		reply = c.continueLines(reply, raw)
	}
	if !reply.found() {
		return
	}
	call := c.awaited(asNumber(reply.id))
	if call == nil {
		return
	}
	hint, cause := reply.diagnose(raw)
	if isLine {
		call.failMalformedSoon(c, frame.Seq, cause, hint)
	} else {
		call.failMalformed(c, frame.Seq, cause, hint)
	}
}

// continueLines scans a line as part of the JSON that earlier lines left open, unless it starts a reply of its own.
// Only stdio has lines, and one goroutine reads them.
func (c *connection) continueLines(alone brokenReply, line []byte) brokenReply {
	reply := alone
	if !alone.found() && c.unclosed.depth > 0 && string(line) != "{" {
		reply = c.unclosed
		reply.scan(line)
	}
	c.unclosed = reply
	if reply.found() {
		c.unclosed = brokenReply{}
	}
	return reply
}

func (c *connection) failFraming(seq int64) {
	const hint = "MCP over stdio has no headers. Have the server write each message as one line of JSON, ended by a newline."
	for _, call := range c.allAwaited() {
		if call.connecting {
			call.failMalformedSoon(c, seq, errFraming, hint)
		}
	}
}

// failMalformedSoon fails the call, unless a usable reply follows within echoWait.
func (c *call) failMalformedSoon(conn *connection, seq int64, cause error, hint string) {
	c.failing.Do(func() {
		time.AfterFunc(echoWait, func() { c.failMalformed(conn, seq, cause, hint) })
	})
}

func (c *connection) keepUnused(raw []byte) {
	if len(raw) == 0 {
		return
	}
	text := string(raw[:min(len(raw), maxQuoted)])
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unused = unusedOutput{text: text, lastID: c.lastID}
}

// addWhatArrived adds to the error of an unanswered call what came instead of its reply.
func (c *connection) addWhatArrived(call *call, failure *Error) {
	timedOut := failure.Kind == ErrTimeout
	if !timedOut && !has[*wire.StreamError](failure) && failure.HTTPStatus/100 != 2 {
		return
	}
	c.mu.Lock()
	unused := c.unused
	c.mu.Unlock()
	switch stray := call.stray.Load(); {
	case timedOut && c.link.HasUnfinished(call.id):
		detail, hint := describeUnfinished(c.wire.HTTP())
		failure.Detail += " " + detail
		failure.Hint = hint
	case stray != nil:
		if failure.HTTPStatus != 0 {
			failure.Detail = ""
		}
		failure.Detail = strings.TrimSpace(failure.Detail + " " + *stray)
		failure.Hint = "That may have been meant as the response. " + echoIDHint
	case timedOut && unused.lastID >= call.number:
		failure.Detail += " Meanwhile the server wrote this, which answers no request: " + human.Line(unused.text, 200)
	}
}

func describeUnfinished(overHTTP bool) (detail, hint string) {
	if overHTTP {
		return "An event arrived without the blank line that completes it.",
			`Have the server end each event with a blank line (\n\n), and flush it.`
	}
	return "The server wrote the start of a line to stdout, but no newline.",
		"Have the server end each message with a newline, and flush stdout."
}
