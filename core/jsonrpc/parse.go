package jsonrpc

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"mcploupe/internal/base/rawjson"
)

// MaxDepth is how deeply the arrays and objects of a message may nest.
const MaxDepth = 1000

// MaxBatch is how many messages a batch may have.
const MaxBatch = 10_000

// The errors of Parse.
var (
	ErrNotJSON    = errors.New("not JSON")
	ErrNotJSONRPC = errors.New("JSON, but not JSON-RPC")
	ErrTooDeep    = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	ErrTooMany    = fmt.Errorf("a batch of more than the limit of %d messages", MaxBatch)
)

// Parse reads one message, or the messages of a batch.
func Parse(raw []byte) (messages []Message, batch bool, err error) {
	var room rawjson.Room
	object, ok := rawjson.Split(raw, &room)
	if !ok {
		return parseAny(raw)
	}
	messages = make([]Message, 1)
	if err := messages[0].read(raw, object); err != nil {
		return nil, false, err
	}
	return messages, false, nil
}

// parseAny is the slower path of Parse, for batches and for whatever else rawjson.Split does not read.
func parseAny(raw []byte) (messages []Message, batch bool, err error) {
	kind := rawjson.Kind(raw)
	if (kind == '{' || kind == '[') && tooDeep(raw) {
		return nil, false, ErrTooDeep
	}
	if kind == '{' {
		message, err := parseOne(raw)
		if err != nil {
			return nil, false, err
		}
		return []Message{message}, false, nil
	}
	if !rawjson.Valid(raw) {
		return nil, false, ErrNotJSON
	}
	elements, more := rawjson.ElementsUpTo(raw, MaxBatch)
	if more {
		return nil, false, ErrTooMany
	}
	anyMessage := false
	for _, element := range elements {
		message, err := parseOne(element)
		if err != nil {
			message = Message{Raw: element, Kind: Request}
			message.Malformed = "an element of the batch is not a JSON-RPC message"
		}
		anyMessage = anyMessage || err == nil
		messages = append(messages, message)
	}
	if !anyMessage {
		return nil, false, ErrNotJSONRPC
	}
	return messages, true, nil
}

func parseOne(raw []byte) (Message, error) {
	object, err := rawjson.ParseObject(raw)
	if err != nil {
		return Message{}, ErrNotJSON
	}
	var message Message
	err = message.read(raw, object)
	return message, err
}

func (m *Message) read(raw []byte, object rawjson.Object) error {
	m.Raw = raw
	m.ID = idOf(object)
	m.Params = object.Get("params")
	m.Result = object.Get("result")
	version := object.Get("jsonrpc")
	// A structured log line can have an id, a method or an error, but rarely a result object.
	if version == nil && (m.ID == "" || rawjson.Kind(m.Result) != '{') {
		return ErrNotJSONRPC
	}
	if string(version) != `"2.0"` && rawjson.Text(version) != "2.0" {
		m.Fault = `its "jsonrpc" member is not "2.0"`
	} else if !utf8.Valid(raw) {
		m.Fault = "it is not valid UTF-8"
	}
	if object.Has("method") {
		m.readCall(object)
	} else {
		m.readResponse(object)
	}
	return nil
}

func idOf(object rawjson.Object) ID {
	if id := object.Get("id"); rawjson.Kind(id) == '"' || rawjson.Kind(id) == '0' {
		return ID(id)
	}
	return ""
}

func (m *Message) readCall(object rawjson.Object) {
	m.Method = object.Text("method")
	m.Kind = Notification
	if object.Has("id") {
		m.Kind = Request
	}
	switch {
	case rawjson.Kind(object.Get("method")) != '"':
		m.Malformed = "its method is " + rawjson.Describe(object.Get("method")) + ", not a string"
	case m.Kind == Request && m.ID == "":
		m.Malformed = "its id is " + rawjson.Describe(object.Get("id")) + ", not a string or a number"
	}
}

func (m *Message) readResponse(object rawjson.Object) {
	m.Kind = Response
	failure := object.Get("error")
	if failure == nil || rawjson.Kind(failure) == 'n' {
		if m.Result == nil {
			m.Malformed = "it has no method, result or error"
		}
		return
	}
	var decoded Error
	if err := rawjson.Decode(failure, &decoded); err != nil {
		m.Malformed = "in its error, " + err.Error()
		return
	}
	m.Error = &decoded
	if m.Result != nil {
		m.Result = nil
		m.Fault = "it has both a result and an error"
	} else if rawjson.Get(failure, "code") == nil {
		m.Fault = "its error has no code"
	}
}

// Peek reads what it can from the start of a message that cannot be parsed
// whole. The Kind is zero if the start does not look like a message.
func Peek(start []byte) Message {
	if rawjson.Kind(start) == '[' {
		if first := bytes.TrimSpace(start)[1:]; rawjson.Kind(first) == '{' {
			return Message{Kind: Peek(first).Kind}
		}
	}
	object, _ := rawjson.ParseObject(start)
	message := Message{ID: idOf(object), Method: object.Text("method")}
	switch {
	case object.Has("method") && object.Has("id"):
		message.Kind = Request
	case object.Has("method"):
		message.Kind = Notification
	case object.Has("result") || object.Has("error") || object.Has("jsonrpc") && !object.Has("params"):
		message.Kind = Response
	}
	return message
}

func tooDeep(raw []byte) bool {
	if bytes.Count(raw, []byte("{"))+bytes.Count(raw, []byte("[")) <= MaxDepth {
		return false
	}
	depth := 0
	quoted := false
	for i := 0; i < len(raw); i++ {
		switch c := raw[i]; {
		case c == '"':
			quoted = !quoted
		case quoted:
			if c == '\\' {
				i++
			}
		case c == '{' || c == '[':
			depth++
			if depth > MaxDepth {
				return true
			}
		case c == '}' || c == ']':
			depth--
		}
	}
	return false
}
