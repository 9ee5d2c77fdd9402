// Package jsonrpc reads and writes JSON-RPC 2.0 envelopes over raw bytes.
package jsonrpc

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"mcploupe/internal/base/rawjson"
)

// Kind is the role of a message.
type Kind uint8

// The kinds of message. A Response has a result or an error.
const (
	Request Kind = iota + 1
	Notification
	Response
)

// ID is the JSON text of a request's id, or "" where there is none.
type ID string

// NumberID returns the id with that number.
func NumberID(number int64) ID { return ID(strconv.FormatInt(number, 10)) }

// Key returns the id in a form for comparing: ids that differ only in how a string is escaped have the same key.
func (id ID) Key() ID {
	if strings.Contains(string(id), `\`) {
		return ID(rawjson.Quote(rawjson.Text([]byte(id))))
	}
	return id
}

// Message is an envelope. Its raw parts share the memory of Raw.
type Message struct {
	Raw    json.RawMessage
	Kind   Kind
	ID     ID
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *Error
	// Malformed says why the message cannot be acted on, if it cannot.
	Malformed string
	// Fault says how a usable message still breaks the rules, if it does.
	Fault string
}

// The error codes of JSON-RPC itself.
const (
	CodeParseError     = -32700
	CodeInvalidRequest = -32600
	CodeMethodNotFound = -32601
	CodeInvalidParams  = -32602
	CodeInternalError  = -32603
)

// Error is the error member of a response.
type Error struct {
	Code    int64           `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitzero"`
}

func (e *Error) Error() string { return fmt.Sprintf("error %d: %s", e.Code, e.Message) }

// NewRequest writes a request, or a notification if id is "". Params may be nil.
func NewRequest(id ID, method string, params json.RawMessage) []byte {
	var room rawjson.Room
	message := appendEnvelope(room[:0], id)
	message = append(message, rawjson.Member{Name: "method", Value: rawjson.Quote(method)})
	if params != nil {
		message = append(message, rawjson.Member{Name: "params", Value: params})
	}
	return message.Raw()
}

// NewResult writes a successful response.
func NewResult(id ID, result json.RawMessage) []byte {
	return envelope(id).With("result", result).Raw()
}

// NewError writes an error response. Without an id it has none, as MCP asks.
func NewError(id ID, failure *Error) []byte {
	return envelope(id).With("error", rawjson.MustEncode(failure)).Raw()
}

func envelope(id ID) rawjson.Object { return appendEnvelope(nil, id) }

func appendEnvelope(object rawjson.Object, id ID) rawjson.Object {
	object = append(object, rawjson.Member{Name: "jsonrpc", Value: rawjson.Value(`"2.0"`)})
	if id != "" {
		object = append(object, rawjson.Member{Name: "id", Value: rawjson.Value(id)})
	}
	return object
}
