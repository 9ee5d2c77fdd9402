package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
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

// httpBridge joins a client on stdio to a server at a URL.
type httpBridge struct {
	*conversation
	conn       wire.Conn
	authorizer wire.Authorizer
	toClient   *sink
	// sending has the client's messages, and delivering the server's.
	sending, delivering sync.WaitGroup

	mu    sync.Mutex
	posts map[jsonrpc.ID]*post
	// stateless is the last revision that a request named, for notifications, which name none.
	stateless schema.Revision
}

// post is an HTTP request whose replies are awaited.
type post struct {
	answered  chan struct{}
	awaited   int
	cancel    context.CancelFunc
	stateless bool
	// endless says that it is a subscription.
	endless bool
}

// Bridge stands between a client on a pair of streams and a server at a URL. It
// returns when the input has ended and every request is answered, or when ctx ends.
func (t *Tap) Bridge(ctx context.Context, server transport.HTTP, input io.Reader, output io.Writer) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	b := &httpBridge{conversation: t.converse(), authorizer: server.Authorizer, toClient: &sink{to: output}, posts: map[jsonrpc.ID]*post{}}
	b.connect(server)
	var err error
	if b.conn, err = server.Dial(ctx, wire.Peer{Link: b.farSide(), Deliver: b.deliver, Ended: end}); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, t.cancel)()
	finished := make(chan struct{})
	// A read cannot be interrupted, so this goroutine may outlast the call.
	go func() {
		var turns sync.WaitGroup
		wire.ReadLines(input, t.config.MaxMessage, func(packet wire.Packet) {
			inTurn(&turns, func(stepAside func()) { b.receive(ctx, packet, stepAside) })
		})
		turns.Wait()
		b.cancelWhere(func(_ jsonrpc.ID, open *post) bool { return open.endless })
		b.sending.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-ctx.Done():
	}
	b.conn.Close()
	b.delivering.Wait()
	b.record(capture.Record{Kind: capture.KindDisconnect})
	if lost, ok := errors.AsType[*wire.NetworkError](context.Cause(ctx)); ok {
		return lost
	}
	return nil
}

func (b *httpBridge) receive(ctx context.Context, packet wire.Packet, stepAside func()) {
	passage := b.fromClient(ctx, packet, stepAside)
	b.toClient.line(passage.answer, "\n")
	if id := passage.frame.Start.ID; passage.frame.Start.Kind == jsonrpc.Request && id != "" {
		b.toClient.line(b.fromServer(wire.Packet{Raw: b.tap.noAnswer(id, fmt.Errorf("the request is %w", passage.frame.Err))}, stepAside), "\n")
	}
	if passage.frame.Err != nil || passage.forward == nil {
		return
	}
	messages, _, _ := jsonrpc.Parse(passage.forward) // it has been parsed before
	first := messages[0]
	if first.Method == schema.NotifyCancelled {
		id := wire.IDAt(first.Params, "requestId")
		if b.cancelWhere(func(other jsonrpc.ID, open *post) bool { return other == id && open.stateless }) {
			return // closing its stream has said so
		}
	}
	sent := make(chan struct{})
	send, awaitsReply := b.prepare(ctx, passage, messages)
	b.sending.Go(func() {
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

// prepare notes the requests of a packet as open, and returns the function that sees them answered.
func (b *httpBridge) prepare(ctx context.Context, passage passage, messages []jsonrpc.Message) (send func(), awaitsReply bool) {
	requests := slices.DeleteFunc(slices.Clone(messages), func(message jsonrpc.Message) bool { return message.Kind != jsonrpc.Request || message.ID == "" })
	lead := append(slices.Clip(requests), messages[0])[0]
	lead.Raw = passage.forward
	ctx, cancel := context.WithCancel(ctx)
	open := &post{answered: make(chan struct{}), awaited: len(requests), cancel: cancel, endless: lead.Method == schema.MethodListen}
	outgoing := wire.Outgoing{Message: wire.Message{Message: lead, Exchange: passage.frame.Seq}, Answered: open.answered}
	outgoing.Header, _ = b.tap.paramHeaders(lead)

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.stateless = cmp.Or(revisionOf(lead), b.stateless); lead.Method != schema.MethodInitialize {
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
			if b.settle(request.ID, open) && ctx.Err() == nil {
				b.toClient.line(b.fromServer(wire.Packet{Raw: b.failure(request.ID, err)}, func() {}), "\n")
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
		if again, why := b.authorizer.Renew(ctx, refusal, round); !again {
			return errors.Join(err, why)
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

// settle reports whether a request was still open. With a post, it must be one of that post's.
func (b *httpBridge) settle(id jsonrpc.ID, of *post) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	open := b.posts[id.Key()]
	if open == nil || of != nil && of != open {
		return false
	}
	delete(b.posts, id.Key())
	if open.awaited--; open.awaited == 0 {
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

func (b *httpBridge) deliver(frame wire.Frame) {
	inTurn(&b.delivering, func(stepAside func()) {
		for _, message := range frame.Messages {
			if message.Kind == jsonrpc.Response {
				b.settle(cmp.Or(message.ID, frame.Via), nil)
			}
		}
		raw := b.fromServer(frame.Packet, stepAside)
		if frame.Err == nil {
			b.toClient.line(oneLine(raw), "\n")
		} else if id := cmp.Or(frame.Start.ID, frame.Via); frame.Start.Kind == jsonrpc.Response && b.settle(id, nil) {
			b.toClient.line(b.tap.noAnswer(id, fmt.Errorf("its reply is %w", frame.Err)), "\n")
		}
	})
}
