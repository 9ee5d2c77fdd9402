package dispatch

import (
	"errors"
	"fmt"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// answer ends a request's listeners as an error does, but with a result in place of the handler's.
type answer struct {
	result rawjson.Value
	// response is the result with the request's id, for the record.
	response string
}

func (*answer) Error() string { return "the request was answered" }

// CanAnswer reports whether an event carries a request, which a listener or the user can answer.
func CanAnswer(event capture.Event) bool {
	return event == capture.EventRequest || event == capture.EventServerRequest
}

// ParseResult checks the result for a request, and puts it on one line.
func ParseResult(raw []byte) (rawjson.Value, error) {
	if err := rawjson.Check(raw); err != nil {
		return nil, fmt.Errorf("the result is not JSON: %w", err)
	}
	if rawjson.Kind(raw) != '{' {
		return nil, fmt.Errorf("the result is %s, and must be an object", rawjson.Describe(raw))
	}
	return rawjson.Compact(raw), nil
}

// Respond answers a request without its handler. The listener must return what Respond returns, which is never nil.
func (e *Event) Respond(raw []byte) error {
	if !CanAnswer(e.Name) {
		return errors.New("only a request can be answered")
	}
	result, err := ParseResult(raw)
	if err != nil {
		return err
	}
	id := jsonrpc.ID(rawjson.Get([]byte(e.Message), "id"))
	return &answer{result: result, response: string(jsonrpc.NewResult(id, result))}
}
