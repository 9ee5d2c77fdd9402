package proxy

import (
	"context"
	"sync"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/wire"
)

// maxQuestionBytes bounds, with maxCalls, the server's requests that are kept for the listeners of their replies.
const maxQuestionBytes = 16 << 20

// question is a server's request that awaits the client's reply.
type question struct {
	request jsonrpc.Message
	// cancel drops the request if it is still delayed or paused.
	cancel context.CancelFunc
}

// questions holds a server's open requests by id. The zero value has none.
type questions struct {
	mu    sync.Mutex
	open  map[jsonrpc.ID]question
	bytes int
}

// add keeps a request, unless a limit is reached or its id is in use. Listeners then get its reply without it.
func (q *questions) add(asked question) {
	q.mu.Lock()
	defer q.mu.Unlock()
	id := asked.request.ID.Key()
	_, inUse := q.open[id]
	if inUse || len(q.open) >= maxCalls || q.bytes >= maxQuestionBytes {
		return
	}
	if q.open == nil {
		q.open = map[jsonrpc.ID]question{}
	}
	q.open[id] = asked
	q.bytes += len(asked.request.Raw)
}

// end removes a request and returns it, or the zero message.
func (q *questions) end(id jsonrpc.ID) jsonrpc.Message {
	q.mu.Lock()
	defer q.mu.Unlock()
	asked, found := q.open[id.Key()]
	if found {
		asked.cancel()
		delete(q.open, id.Key())
		q.bytes -= len(asked.request.Raw)
	}
	return asked.request
}

// dispatchServerFrame runs the listeners on the requests and notifications of a frame that has been recorded.
func (c *conversation) dispatchServerFrame(frame wire.Frame, yield func()) dispatched {
	var parts, refusals []rawjson.Value
	for _, message := range frame.Messages {
		if event, ok := listEvents[message.Method]; ok && message.Kind == jsonrpc.Notification {
			c.flow(message, yield).ListChanged(c.tap.ctx, event)
		}
		switch {
		case message.Malformed != "" || message.Kind == jsonrpc.Response:
			parts = append(parts, message.Raw)
		case message.Kind == jsonrpc.Notification:
			parts = appendNonNil(parts, c.serverNotification(message, yield))
		default:
			request, refusal := c.serverRequest(message, yield)
			parts = appendNonNil(parts, request)
			refusals = appendNonNil(refusals, refusal)
		}
	}
	result := dispatched{frame: frame, forward: repack(frame.Packet.Raw, frame.Messages, parts, frame.Batch)}
	if len(refusals) > 0 {
		result.answer = repack(nil, nil, refusals, frame.Batch)
		c.observe(capture.ToServer, wire.Packet{Raw: result.answer, EOL: frame.Packet.EOL})
		yield() // the server may not read until it has written
	}
	return result
}

// serverNotification returns a notification as the listeners left it, or nil if one failed.
func (c *conversation) serverNotification(message wire.Message, yield func()) []byte {
	forward := message.Message
	if c.tap.config.Listeners.Listens(dispatch.ServerEvent(forward)) {
		forward, _ = c.flow(message, yield).FromServer(c.tap.ctx, forward)
	}
	if forward.Method == schema.NotifyCancelled {
		c.questions.end(wire.IDAt(forward.Params, "requestId"))
	}
	return forward.Raw
}

// serverRequest returns the request for the client, or a listener's refusal, or nothing if the server cancelled it.
func (c *conversation) serverRequest(message wire.Message, yield func()) (request, refusal []byte) {
	listeners := c.tap.config.Listeners
	listens := listeners.Listens(capture.EventServerRequest)
	if !listens && !listeners.Listens(capture.EventClientResponse) {
		return message.Raw, nil
	}
	ctx, cancel := context.WithCancel(c.tap.ctx)
	defer cancel()
	c.questions.add(question{request: message.Message, cancel: cancel})
	if !listens {
		return message.Raw, nil
	}
	forward, reply := c.flow(message, yield).FromServer(ctx, message.Message)
	if reply != nil {
		c.questions.end(message.ID)
		return nil, reply
	}
	return forward.Raw, nil
}

// clientResponse returns a client's reply as the server gets it, or nil if ctx has ended.
func (c *conversation) clientResponse(ctx context.Context, message wire.Message, yield func()) []byte {
	request := c.questions.end(message.ID)
	if message.ID == "" || !c.tap.config.Listeners.Listens(capture.EventClientResponse) {
		return message.Raw
	}
	return c.flow(message, yield).ClientResponse(ctx, request, message.Message).Raw
}
