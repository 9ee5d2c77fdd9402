package sdktrace

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/internal/base/rawjson"
)

// message is a JSON-RPC message that is rebuilt from the SDK's values.
type message struct {
	JSONRPC string         `json:"jsonrpc"`
	ID      any            `json:"id,omitzero"`
	Method  string         `json:"method,omitzero"`
	Params  mcp.Params     `json:"params,omitzero"`
	Result  *mcp.Result    `json:"result,omitzero"`
	Error   *jsonrpc.Error `json:"error,omitzero"`
}

// encode returns "" if the message cannot be encoded, which the SDK reports if it matters.
func (e *exchange) encode(m message) string {
	m.JSONRPC = "2.0"
	m.ID = e.arrived.GetID().Raw()
	text, _ := rawjson.Encode(m)
	return string(text)
}

func (e *exchange) request(method string, request mcp.Request) string {
	m := message{Method: method}
	if mcp.HasParams(request) {
		m.Params = request.GetParams()
	}
	return e.encode(m)
}

// response returns the response that the SDK makes of an outcome, or "" for a notification.
func (e *exchange) response(o outcome) string {
	if e.isNotification() {
		return ""
	}
	if o.failure() == "" {
		return e.encode(message{Result: &o.result})
	}
	failure := &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: o.failure()}
	if chosen, _ := errors.AsType[*jsonrpc.Error](o.err); chosen != nil {
		failure.Code = chosen.Code
		if o.err == error(chosen) {
			failure.Data = chosen.Data
		}
	}
	return e.encode(message{Error: failure})
}

// editRequest returns a copy of a request, with the params of an edited message.
func editRequest(method string, original mcp.Request, edited []byte) (mcp.Request, error) {
	envelope := rawjson.Members(edited)
	if envelope.Text("method") != method {
		return nil, fmt.Errorf("the method must stay %s, because the SDK has already chosen its types", method)
	}
	if original.GetParams() == nil {
		return nil, fmt.Errorf("the SDK has no type for the params of %s", method)
	}
	params, err := decodeLike(original.GetParams(), envelope.Get("params"))
	if err != nil {
		return nil, fmt.Errorf("the params are not valid for %s: %w", method, err)
	}
	// Only the SDK implements Request, with pointers to generic structs that have this field.
	request := reflect.New(reflect.TypeOf(original).Elem())
	request.Elem().Set(reflect.ValueOf(original).Elem())
	request.Elem().FieldByName("Params").Set(reflect.ValueOf(params))
	return request.Interface().(mcp.Request), nil
}

// resultTypes lets the user replace an error, which has no result whose type could be copied.
var resultTypes = map[string]mcp.Result{
	"tools/call":     (*mcp.CallToolResult)(nil),
	"prompts/get":    (*mcp.GetPromptResult)(nil),
	"resources/read": (*mcp.ReadResourceResult)(nil),
}

// editResponse returns the outcome that an edited response stands for.
func editResponse(method string, original mcp.Result, edited []byte) (outcome, error) {
	envelope := rawjson.Members(edited)
	if envelope.Has("error") {
		failure := new(jsonrpc.Error)
		if err := json.Unmarshal(envelope.Get("error"), failure); err != nil {
			return outcome{}, fmt.Errorf("the error is not valid: %w", err)
		}
		return outcome{err: failure}, nil
	}
	if original == nil {
		original = resultTypes[method]
	}
	if original == nil {
		return outcome{}, fmt.Errorf("the result of %s cannot be decoded, since its Go type is not known", method)
	}
	result, err := decodeLike(original, envelope.Get("result"))
	if err != nil {
		return outcome{}, fmt.Errorf("the result is not valid for %s: %w", method, err)
	}
	return outcome{result: result}, nil
}

// decodeLike decodes JSON into a new value of a pointer's type. Without JSON, the value is empty.
func decodeLike[T any](pointer T, text []byte) (T, error) {
	kind := reflect.TypeOf(pointer)
	if kind.Kind() != reflect.Pointer {
		return pointer, fmt.Errorf("%s cannot be decoded", kind)
	}
	value := reflect.New(kind.Elem()).Interface().(T)
	if text == nil {
		return value, nil
	}
	return value, json.Unmarshal(text, value)
}
