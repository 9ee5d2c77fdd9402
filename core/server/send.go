package server

import (
	"context"
	"fmt"
	"net"
	"sync"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/wire"
)

// sender is a transport's way to the client.
type sender struct {
	send sendFunc
	// forward is send for a message that has been recorded already.
	forward func(wire.Frame) <-chan error
	// lineEnding follows each message.
	lineEnding string
}

// recordingSender returns a sender of lines, which passes them to write in the order in which it records them.
func recordingSender(link *wire.Link, write func(wire.Frame) <-chan error) sender {
	var order sync.Mutex
	return sender{
		lineEnding: "\n",
		send: func(raw []byte) <-chan error {
			order.Lock()
			defer order.Unlock()
			return write(link.Observe(capture.ToClient, wire.Packet{Raw: raw, EOL: "\n"}))
		},
		forward: func(frame wire.Frame) <-chan error {
			order.Lock()
			defer order.Unlock()
			return write(frame)
		},
	}
}

func (p *peer) newFlow(message wire.Message, session *dispatch.Session, yield func()) *dispatch.Flow {
	return &dispatch.Flow{
		Table:    p.server.listeners,
		Record:   p.link.Record,
		Exchange: message.Exchange,
		Session:  session,
		Yield:    yield,
	}
}

// throughListeners returns a sendFunc for the server's own requests and notifications.
// A notification that is delayed or paused when ctx ends is dropped.
func (p *peer) throughListeners(ctx context.Context, session *dispatch.Session, to sender) sendFunc {
	listeners := p.server.listeners
	return func(raw []byte) <-chan error {
		if !listeners.Listens(capture.EventServerRequest) && !listeners.Listens(capture.EventServerNotification) {
			return to.send(raw)
		}
		frame := p.link.Observe(capture.ToClient, wire.Packet{Raw: raw, EOL: to.lineEnding})
		if frame.Err != nil || !listeners.Listens(dispatch.ServerEvent(frame.Messages[0].Message)) {
			return to.forward(frame)
		}
		return p.dispatchOutgoing(p.lifetimeOf(ctx, frame.Messages[0]), session, to, frame)
	}
}

// lifetimeOf returns the context that ends when an outgoing message is no longer wanted.
func (p *peer) lifetimeOf(call context.Context, message wire.Message) context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	if asked := p.pending[message.ID.Key()]; asked != nil {
		return asked.ctx
	}
	if call.Err() != nil {
		return p.ctx // a cancelled call still withdraws its questions
	}
	return call
}

// dispatchOutgoing returns once the message is queued, delayed or paused, so only then is it overtaken.
func (p *peer) dispatchOutgoing(ctx context.Context, session *dispatch.Session, to sender, frame wire.Frame) <-chan error {
	message := frame.Messages[0]
	sent := make(chan error, 1)
	p.mu.Lock()
	reached := p.outgoing.add(len(message.Raw))
	p.mu.Unlock()
	if reached != "" {
		reason := fmt.Sprintf("more than %s messages are delayed or paused", reached)
		fault := "The message was not sent: " + reason + "."
		p.link.Record(capture.Record{Kind: capture.KindNote, Exchange: message.Exchange, Fault: fault})
		if message.Kind == jsonrpc.Request {
			p.answerOwn(jsonrpc.NewError(message.ID, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: reason}), to)
		}
		return alreadySent()
	}
	yielded := make(chan struct{})
	yield := sync.OnceFunc(func() { close(yielded) })
	finish := func(err error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.outgoing.remove(len(message.Raw))
		sent <- err
		yield()
	}
	started := p.server.spawn(func() {
		finish(p.forwardOutgoing(ctx, p.newFlow(message, session, yield), to, frame))
	})
	if !started {
		finish(net.ErrClosed)
	}
	<-yielded
	return sent
}

// answerOwn takes the reply to a request of ours that the client will not get.
func (p *peer) answerOwn(reply []byte, to sender) {
	frame := p.link.Observe(capture.ToServer, wire.Packet{Raw: reply, EOL: to.lineEnding})
	for _, response := range frame.Messages {
		response.Raw = nil // it does not come from the client
		p.resolve(response)
	}
}

// forwardOutgoing runs the listeners, and returns the result of writing what they leave.
func (p *peer) forwardOutgoing(ctx context.Context, flow *dispatch.Flow, to sender, frame wire.Frame) error {
	message := frame.Messages[0]
	forward, reply := flow.FromServer(ctx, message.Message)
	if reply != nil {
		p.answerOwn(reply, to)
	}
	if forward.Raw == nil {
		return nil
	}
	frame.Packet.Raw = forward.Raw
	frame.Messages[0].Message = forward
	written := to.forward(frame)
	flow.Yield()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return nil // it is on its way
	}
}
