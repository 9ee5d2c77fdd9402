package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/wire"
)

// orderWait is how long a message may keep the next one waiting, so that they reach the server in order.
const orderWait = time.Second

// httpBridge connects a client on stdio to a server at a URL.
type httpBridge struct {
	*conversation
	conn       wire.Conn
	authorizer wire.Authorizer
	toClient   *sink
	// sending has the client's messages, and delivering the server's.
	sending, delivering inFlight

	mu    sync.Mutex
	posts map[jsonrpc.ID]*post
	// stateless is the last protocol version that a request named. Notifications name none, and reuse it.
	stateless schema.Revision
}

// post is an HTTP request whose replies are awaited.
type post struct {
	answered       chan struct{}
	awaited        int
	cancel         context.CancelFunc
	stateless      bool
	isSubscription bool
}

// Bridge connects a client on a pair of streams to a server at a URL. It
// returns when the input has ended and every request is answered, or when ctx ends.
func (t *Tap) Bridge(ctx context.Context, server transport.HTTP, input io.Reader, output io.Writer) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	b := &httpBridge{
		conversation: t.newConversation(),
		authorizer:   server.Authorizer,
		toClient:     &sink{to: output, withhold: t.replays.takeReply},
		posts:        map[jsonrpc.ID]*post{},
	}
	b.recordConnect(server)
	var err error
	b.conn, err = server.Dial(ctx, wire.Peer{Link: b.serverLink(), Deliver: b.deliver, Ended: end})
	if err != nil {
		return err
	}
	stopWatching := context.AfterFunc(ctx, t.cancel)
	defer stopWatching()
	t.replays.accept(func(packet wire.Packet, yield func()) { b.receive(ctx, packet, yield) })
	finished := make(chan struct{})
	// A read cannot be interrupted, so this goroutine may outlast the call.
	go func() {
		var turns inFlight
		wire.ReadLines(input, t.config.MaxMessage, func(packet wire.Packet) {
			turns.inOrder(len(packet.Raw), func(yield func()) { b.receive(ctx, packet, yield) })
		})
		turns.wait()
		t.replays.stop()
		b.cancelWhere(func(_ jsonrpc.ID, open *post) bool { return open.isSubscription })
		b.sending.wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-ctx.Done():
	}
	b.conn.Close()
	b.delivering.wait()
	b.record(capture.Record{Kind: capture.KindDisconnect})
	if lost, ok := errors.AsType[*wire.NetworkError](context.Cause(ctx)); ok {
		return lost
	}
	return nil
}

func (b *httpBridge) receive(ctx context.Context, packet wire.Packet, yield func()) {
	result := b.fromClient(ctx, packet, nil, yield)
	b.toClient.writeLine(result.answer, "\n")
	if id := result.frame.Start.ID; result.frame.Start.Kind == jsonrpc.Request && id != "" {
		failure := b.tap.noAnswer(id, fmt.Errorf("the request is %w", result.frame.Err))
		b.toClient.writeLine(b.fromServer(wire.Packet{Raw: failure}, yield).forward, "\n")
	}
	if result.frame.Err != nil || result.forward == nil {
		return
	}
	messages, _, _ := jsonrpc.Parse(result.forward) // it has been parsed before
	first := messages[0]
	if first.Method == schema.NotifyCancelled {
		id := wire.IDAt(first.Params, "requestId")
		cancelled := b.cancelWhere(func(other jsonrpc.ID, open *post) bool { return other == id && open.stateless })
		if cancelled {
			return // closing a stateless request's stream is the cancellation
		}
	}
	sent := make(chan struct{})
	send, awaitsReply := b.prepare(ctx, result, messages)
	b.sending.start(len(result.forward), func() {
		defer close(sent)
		send()
	})
	switch {
	case first.Method == schema.MethodInitialize:
		<-sent // what follows needs the session
	case !awaitsReply:
		select {
		case <-sent:
		case <-time.After(orderWait):
		}
	}
}

// prepare marks the requests of a packet as open. The returned function sends it, and waits for their replies.
func (b *httpBridge) prepare(
	ctx context.Context, result dispatched, messages []jsonrpc.Message,
) (send func(), awaitsReply bool) {
	requests := requestsIn(messages)
	// lead is the message that the HTTP headers describe.
	lead := messages[0]
	if len(requests) > 0 {
		lead = requests[0]
	}
	lead.Raw = result.forward
	ctx, cancel := context.WithCancel(ctx)
	open := &post{
		answered:       make(chan struct{}),
		awaited:        len(requests),
		cancel:         cancel,
		isSubscription: schema.IsSubscription(lead.Method),
	}
	outgoing := wire.Outgoing{Message: wire.Message{Message: lead, Exchange: result.frame.Seq}, Answered: open.answered}
	outgoing.Header, _ = b.tap.paramHeaders(lead)

	b.mu.Lock()
	defer b.mu.Unlock()
	b.stateless = cmp.Or(revisionOf(lead), b.stateless)
	if lead.Method != schema.MethodInitialize {
		outgoing.Revision = cmp.Or(revisionOf(lead), b.session.Identity().Revision, b.stateless)
	}
	open.stateless = outgoing.Revision.Stateless()
	for _, request := range requests {
		b.posts[request.ID.Key()] = open
	}
	return func() {
		defer cancel()
		err := b.send(ctx, outgoing)
		for _, request := range requests {
			unanswered := b.settle(request.ID, open)
			if unanswered && ctx.Err() == nil {
				b.toClient.writeLine(b.fromServer(wire.Packet{Raw: b.failure(request.ID, err)}, noYield).forward, "\n")
			}
		}
	}, len(requests) > 0
}

// send returns once the requests are answered or cannot be. It renews a token that is refused.
func (b *httpBridge) send(ctx context.Context, outgoing wire.Outgoing) error {
	for round := 1; ; round++ {
		err := <-b.conn.Send(ctx, outgoing)
		if err == nil && outgoing.Kind == jsonrpc.Request && outgoing.ID != "" {
			select { // over HTTP+SSE the reply comes later
			case <-outgoing.Answered:
			case <-ctx.Done():
			}
		}
		refusal, ok := errors.AsType[*wire.StatusError](err)
		if !ok || !refusal.Refused() || refusal.HadCredential || refusal.Resuming || b.authorizer == nil {
			return err
		}
		retry, renewErr := b.authorizer.Renew(ctx, refusal, round)
		if !retry {
			return errors.Join(err, renewErr)
		}
	}
}

// failure keeps the server's own error, where the body of its refusal has one.
func (b *httpBridge) failure(id jsonrpc.ID, err error) []byte {
	if refusal, ok := errors.AsType[*wire.StatusError](err); ok && refusal.RPC != nil {
		return jsonrpc.NewError(id, refusal.RPC)
	}
	return b.tap.noAnswer(id, err)
}

// settle marks a request as answered, and reports whether it was open. If of is not nil, it must be from that post.
func (b *httpBridge) settle(id jsonrpc.ID, of *post) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	open := b.posts[id.Key()]
	if open == nil || of != nil && of != open {
		return false
	}
	delete(b.posts, id.Key())
	open.awaited--
	if open.awaited == 0 {
		close(open.answered)
	}
	return true
}

func (b *httpBridge) cancelWhere(applies func(jsonrpc.ID, *post) bool) (found bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for id, open := range b.posts {
		if applies(id, open) {
			open.cancel()
			found = true
		}
	}
	return found
}

// refuse sends the server the listeners' errors for its requests, if there are any.
func (b *httpBridge) refuse(result dispatched) {
	if result.answer == nil {
		return
	}
	messages, _, _ := jsonrpc.Parse(result.answer) // the tap wrote it
	send, _ := b.prepare(b.tap.ctx, dispatched{frame: result.frame, forward: result.answer}, messages)
	send()
}

func (b *httpBridge) deliver(frame wire.Frame) {
	b.delivering.inOrder(len(frame.Packet.Raw), func(yield func()) {
		for _, message := range frame.Messages {
			if message.Kind == jsonrpc.Response {
				b.settle(cmp.Or(message.ID, frame.Via), nil)
			}
		}
		result := b.fromServer(frame.Packet, yield)
		if frame.Err == nil {
			b.toClient.writeLine(oneLine(result.forward), "\n")
			b.refuse(result)
			return
		}
		if frame.Start.Kind != jsonrpc.Response {
			return
		}
		id := cmp.Or(frame.Start.ID, frame.Via)
		unanswered := b.settle(id, nil)
		if unanswered {
			b.toClient.writeLine(b.tap.noAnswer(id, fmt.Errorf("its reply is %w", frame.Err)), "\n")
		}
	})
}
