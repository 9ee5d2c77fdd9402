package client

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// connection is the state of one connection to the server. Reconnecting makes a new one.
type connection struct {
	client *Client
	link   *wire.Link
	wire   wire.Conn
	dialed chan struct{}
	clocks clockGroup

	// ctx ends with the connection, and its cause says why.
	ctx     context.Context
	end     context.CancelCauseFunc
	running sync.WaitGroup

	// sending keeps messages in the order in which they were recorded.
	sending sync.Mutex
	// renewing is a lock, held while an expired session is replaced.
	renewing chan struct{}
	// unclosed is JSON that the last lines of stdout have started.
	unclosed brokenReply

	mu            sync.Mutex
	server        Server
	negotiatedIn  time.Duration
	lastID        int64
	unused        unusedOutput
	calls         map[jsonrpc.ID]*call
	asked         map[jsonrpc.ID]context.CancelFunc // the server's requests that are being answered
	tools         map[string]knownTool
	subscriptions map[string]context.CancelFunc
	hosted        map[string]*hostedTask
	// session counts handshakes, and expired is the number of the last session that expired.
	session, expired int
}

func (c *Client) dial(ctx context.Context, note string) (*connection, *Error) {
	conn := &connection{
		client:        c,
		link:          wire.NewLink(c.settings.capture, c.settings.maxMessage).Masking(c.settings.credentials),
		dialed:        make(chan struct{}),
		renewing:      make(chan struct{}, 1),
		calls:         map[jsonrpc.ID]*call{},
		asked:         map[jsonrpc.ID]context.CancelFunc{},
		subscriptions: map[string]context.CancelFunc{},
		hosted:        map[string]*hostedTask{},
	}
	conn.ctx, conn.end = context.WithCancelCause(context.Background())
	seq := conn.link.Record(capture.Record{Kind: capture.KindConnect, Raw: []byte(c.transport.String()), Note: note})
	var err error
	conn.wire, err = c.transport.Dial(ctx, wire.Peer{Link: conn.link, Deliver: conn.deliver, Ended: conn.ended})
	if err != nil {
		failure := explainStart(err)
		failure.addRecord(seq)
		conn.end(failure)
		conn.link.Record(capture.Record{Kind: capture.KindDisconnect, Error: failure.Error()})
		return nil, failure
	}
	close(conn.dialed)
	return conn, nil
}

func (c *connection) serverInfo() Server {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.server
}

// spawn runs work that close waits for. It does nothing once the connection has ended.
func (c *connection) spawn(work func()) (started bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() == nil {
		c.running.Go(work)
	}
	return c.ctx.Err() == nil
}

// shutDown ends the connection for a reason, and reports whether it was still open.
func (c *connection) shutDown(reason error) (first bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	first = c.ctx.Err() == nil
	c.end(reason)
	return first
}

func (c *connection) ended(reason error) {
	callback := c.client.settings.onDisconnect
	first := c.shutDown(reason)
	if !first || callback == nil || c.serverInfo().Revision == "" {
		return
	}
	switch reason := reason.(type) {
	case *wire.ExitError:
		callback(explainExit(reason))
	case *wire.NetworkError:
		callback(explainNetwork(reason))
	}
}

func (c *connection) close() {
	c.shutDown(&Error{
		Kind:    ErrConnection,
		Summary: "Disconnected",
		Detail:  "The connection was closed before the response arrived.",
		Hint:    "Connect again.",
	})
	c.wire.Close()
	c.running.Wait()
	c.link.Record(capture.Record{Kind: capture.KindDisconnect})
}

// send records a message and starts sending it.
func (c *connection) send(ctx context.Context, raw []byte, outgoing wire.Outgoing) (wire.Message, <-chan error) {
	<-c.dialed // a server may ask something before Dial has returned
	c.sending.Lock()
	defer c.sending.Unlock()
	frame := c.link.Observe(capture.ToServer, wire.Packet{Raw: raw, EOL: c.lineEnding()})
	if frame.Err != nil {
		failed := make(chan error, 1)
		failed <- invalidArgument("The message cannot be sent", errors.New("it is "+frame.Err.Error()))
		return wire.Message{}, failed
	}
	outgoing.Message = frame.Messages[0]
	outgoing.PauseTimeout = c.clocks.pause
	return outgoing.Message, c.wire.Send(ctx, outgoing)
}

func (c *connection) lineEnding() string {
	if c.wire.HTTP() {
		return ""
	}
	return "\n"
}

// deliver runs on a transport's read loop, so nothing in it may wait.
func (c *connection) deliver(frame wire.Frame) {
	if limit, ok := errors.AsType[*wire.LimitError](frame.Err); ok {
		c.failOverLimit(frame, limit)
	} else if frame.Err != nil {
		c.handleNoise(frame)
	}
	for _, message := range frame.Messages {
		switch {
		case message.Kind == jsonrpc.Response:
			c.handleResponse(message, frame)
		case message.Malformed != "":
		case message.Kind == jsonrpc.Request:
			c.answer(message, frame.Via)
		default:
			c.handleNotification(message.Message)
		}
	}
}

// take removes a call from those awaited, so that only one party settles it.
func (c *connection) take(id jsonrpc.ID) *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	call := c.calls[id.Key()]
	delete(c.calls, id.Key())
	return call
}

// settle ends a call, if it is still awaited.
func (c *connection) settle(id jsonrpc.ID, result outcome) {
	call := c.take(id)
	if call != nil {
		call.outcome = result
		close(call.answered)
	}
}

func (c *connection) awaited(id jsonrpc.ID) *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.calls[id.Key()]
}

func (c *connection) allAwaited() []*call {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.SortedFunc(maps.Values(c.calls), func(a, b *call) int { return int(a.number - b.number) })
}

// failOverLimit fails the call whose reply is over a limit. If the reply's id is unknown, it fails every call.
func (c *connection) failOverLimit(frame wire.Frame, limit *wire.LimitError) {
	// A line that does not start like a message may have swallowed any reply, and may never end.
	mayHideReply := frame.Start.Kind == 0 && (frame.Packet.Truncated || limit.Batch)
	var ids []jsonrpc.ID
	switch {
	case frame.Via != "":
		ids = append(ids, frame.Via)
	case frame.Start.Kind != jsonrpc.Response && !mayHideReply:
	case frame.Start.ID != "":
		ids = append(ids, frame.Start.ID)
	default:
		for _, call := range c.allAwaited() {
			ids = append(ids, call.id)
		}
	}
	for _, id := range ids {
		c.settle(id, outcome{err: limit, seq: frame.Seq})
	}
}

func (c *connection) handleNotification(message jsonrpc.Message) {
	switch message.Method {
	case schema.NotifyProgress:
		call := c.awaited(wire.IDAt(message.Params, "progressToken"))
		if call == nil {
			break
		}
		var progress schema.Progress
		if err := rawjson.Decode(message.Params, &progress); err == nil {
			call.progressed(progress)
		}
	case schema.NotifyAcknowledged:
		if call := c.awaited(wire.IDAt(message.Params, "_meta", schema.MetaSubscriptionID)); call != nil {
			call.acknowledge(message.Params)
		}
	case schema.NotifyEventsActive, schema.NotifyEvent, schema.NotifyEventsHeartbeat,
		schema.NotifyEventsError, schema.NotifyEventsTerminated:
		if call := c.awaited(wire.IDAt(message.Params, "_meta", schema.MetaSubscriptionID)); call != nil {
			call.streamed(message.Method, message.Params)
		}
	case schema.NotifyCancelled:
		c.withdraw(wire.IDAt(message.Params, "requestId"))
	}
	if callback := c.client.settings.onNotification; callback != nil {
		callback(message.Method, message.Params)
	}
}

// withdraw handles notifications/cancelled, which names one of the server's requests or one of our subscriptions.
func (c *connection) withdraw(id jsonrpc.ID) {
	c.mu.Lock()
	cancel := c.asked[id]
	c.mu.Unlock()
	if cancel != nil {
		cancel()
	} else if call := c.awaited(id); call != nil && schema.IsSubscription(call.method) {
		c.settle(id, outcome{reply: jsonrpc.Message{Result: rawjson.Value(`{}`)}})
	}
}

// note puts a fault that was found in a reply into the log.
func (c *connection) note(exchange int64, fault string) {
	c.link.Record(capture.Record{Kind: capture.KindNote, Exchange: exchange, Fault: fault})
}
