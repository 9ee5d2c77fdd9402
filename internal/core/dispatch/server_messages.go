package dispatch

import (
	"context"
	"errors"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
)

// ServerEvents lists the events for a server's own messages, and for the replies to them.
// They are dispatched only while they have a listener.
func ServerEvents() []capture.Event {
	return []capture.Event{capture.EventServerRequest, capture.EventServerNotification, capture.EventClientResponse}
}

func isServerEvent(event capture.Event) bool { return slices.Contains(ServerEvents(), event) }

// Listens reports whether an event has an enabled listener.
func (t *Table) Listens(event capture.Event) bool {
	listeners, _ := t.snapshot(event)
	return len(listeners) > 0
}

// ServerEvent returns the event for a request or a notification from a server.
func ServerEvent(message jsonrpc.Message) capture.Event {
	if message.Kind == jsonrpc.Request {
		return capture.EventServerRequest
	}
	return capture.EventServerNotification
}

// FromServer dispatches a server's request or notification. It returns the message for the client, with its
// original id. That has no Raw if ctx has ended or a listener failed or answered. For a request, the server then gets reply.
func (f *Flow) FromServer(ctx context.Context, sent jsonrpc.Message) (forward jsonrpc.Message, reply []byte) {
	event := Event{Name: ServerEvent(sent), Method: sent.Method, Message: string(sent.Raw)}
	failure := f.dispatch(ctx, &event, "")
	answered, isAnswer := errors.AsType[*answer](failure)
	switch {
	case ctx.Err() != nil:
		return jsonrpc.Message{}, nil
	case isAnswer:
		return jsonrpc.Message{}, jsonrpc.NewResult(sent.ID, answered.result)
	case failure != nil && sent.Kind == jsonrpc.Request:
		return jsonrpc.Message{}, jsonrpc.NewError(sent.ID, ProtocolError(failure))
	case failure != nil:
		return jsonrpc.Message{}, nil
	}
	return reparse(sent, string(f.withID(sent.ID, event.Message))), nil
}

// ClientResponse dispatches a client's reply to a server's request, which is zero if it is not known. It returns
// the reply for the server, with its original id: an error if a listener failed, and no Raw if ctx has ended.
func (f *Flow) ClientResponse(ctx context.Context, request, response jsonrpc.Message) jsonrpc.Message {
	event := Event{
		Name:    capture.EventClientResponse,
		Method:  request.Method,
		Message: string(response.Raw),
		Arrived: string(request.Raw),
	}
	event.Handled = event.Arrived
	failure := f.dispatch(ctx, &event, "")
	if ctx.Err() != nil {
		return jsonrpc.Message{}
	}
	if failure != nil {
		event.Message = string(jsonrpc.NewError(response.ID, ProtocolError(failure)))
	}
	return reparse(response, string(f.withID(response.ID, event.Message)))
}
