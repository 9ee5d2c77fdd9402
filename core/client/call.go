package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// cancelWait bounds how long a cancelled call waits for the server to be told.
const cancelWait = 500 * time.Millisecond

// request is what one round trip sends.
type request struct {
	callSettings
	method   string
	params   rawjson.Object
	revision schema.Revision
	header   http.Header
	// connecting marks the probe and the handshake, which are never cancelled on the wire.
	connecting bool
	// acknowledged gets the params of a subscription's acknowledgement.
	acknowledged chan json.RawMessage
}

// label names the request in a sentence, such as "tools/call echo".
func (r request) label() string {
	if subject := cmp.Or(r.params.Text("name"), r.params.Text("uri")); subject != "" {
		return r.method + " " + human.Line(subject, 120)
	}
	return human.Line(r.method, 120)
}

// call is a request that awaits its reply.
type call struct {
	request
	number   int64
	id       jsonrpc.ID
	clock    *clock
	outcome  outcome
	answered chan struct{}
	// ctx ends if the call is given up, and with it its stream and its questions.
	// The stream of an answered call is left to end in good order.
	ctx    context.Context
	giveUp context.CancelFunc
}

type outcome struct {
	reply jsonrpc.Message
	err   error
	seq   int64
}

func (c *call) settle(result outcome) {
	c.outcome = result
	close(c.answered)
}

func (c *call) progressed(progress schema.Progress) {
	c.clock.restart()
	if c.onProgress != nil {
		c.onProgress(progress)
	}
}

func (c *call) acknowledge(params json.RawMessage) {
	select {
	case c.acknowledged <- params:
		c.clock.pause()
	default:
	}
}

// reply is a successful answer.
type reply struct {
	result   json.RawMessage
	label    string
	exchange int64
	seq      int64
}

// malformed returns the error for a result that is not what its method promises.
func (r reply) malformed(cause error) *Error {
	return r.evidenced(malformedResult(r.label, cause))
}

func (r reply) evidenced(failure *Error) *Error {
	failure.addRecord(r.exchange)
	failure.addRecord(r.seq)
	return failure
}

// roundTrip sends one request and waits for whatever ends it.
func (c *connection) roundTrip(ctx context.Context, asked request) (reply, *Error) {
	answer := reply{label: asked.label()}
	if ctx.Err() != nil {
		return answer, interrupted(ctx, answer.label)
	}
	call := c.register(asked)
	defer call.clock.pause()

	sentAt := time.Now()
	raw := jsonrpc.NewRequest(call.id, asked.method, c.paramsOf(call))
	sent, done := c.send(call.ctx, raw, wire.Outgoing{Revision: asked.revision, Header: asked.header, Answered: call.answered})
	answer.exchange = sent.Exchange
	if asked.onSent != nil {
		asked.onSent(sent.Exchange)
	}
	if err := c.await(ctx, call, done); err != nil && c.take(call.id) != nil {
		failure := explain(answer.label, time.Since(sentAt), err)
		answer.seq = c.abandon(call, sent, failure)
		return answer, answer.evidenced(failure)
	}
	<-call.answered
	answer.seq, answer.result = call.outcome.seq, call.outcome.reply.Result
	if call.outcome.err != nil {
		failure := explain(answer.label, time.Since(sentAt), call.outcome.err)
		c.abandon(call, sent, failure)
		return answer, answer.evidenced(failure)
	}
	return answer, answer.judge(call.outcome.reply)
}

func (r reply) judge(message jsonrpc.Message) *Error {
	switch {
	case message.Malformed != "":
		return r.malformed(errors.New(message.Malformed))
	case message.Error != nil:
		return r.evidenced(refused(r.label, message.Error))
	case rawjson.Kind(message.Result) != '{':
		return r.malformed(errors.New("its result is " + rawjson.Describe(message.Result) + ", not an object"))
	}
	return nil
}

func (c *connection) register(asked request) *call {
	call := &call{request: asked, answered: make(chan struct{})}
	call.ctx, call.giveUp = context.WithCancel(context.Background())
	if asked.timeout == nil && !asked.connecting {
		call.clock = startClock(c.client.settings.requestTimeout)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	call.number, call.id = c.lastID, jsonrpc.NumberID(c.lastID)
	c.calls[call.id] = call
	return call
}

// paramsOf adds our _meta to the params. What the caller put there stays.
func (c *connection) paramsOf(call *call) json.RawMessage {
	ours := c.client.meta(call.revision)
	if call.revision.Stateless() && (call.asTask || strings.HasPrefix(call.method, "tasks/")) {
		ours = ours.With(schema.MetaCapabilities, rawjson.Set(ours.Get(schema.MetaCapabilities), rawjson.Value(`{}`), "extensions", schema.ExtensionTasks))
	}
	if call.onProgress != nil {
		ours = ours.With(schema.MetaProgressToken, rawjson.Value(call.id))
	}
	theirs := call.params.Get("_meta")
	if len(ours) == 0 || theirs != nil && rawjson.Kind(theirs) != '{' {
		if call.params == nil {
			return nil
		}
		return call.params.Raw()
	}
	meta := rawjson.Members(theirs)
	for _, member := range ours {
		if !meta.Has(member.Name) {
			meta = append(meta, member)
		}
	}
	return call.params.With("_meta", meta.Raw()).Raw()
}

// await returns nil once the call is settled, or else why it is to be given up.
func (c *connection) await(ctx context.Context, call *call, sent <-chan error) error {
	for {
		select {
		case <-call.answered:
			return nil
		case <-ctx.Done():
			return interrupted(ctx, call.label())
		case limit := <-call.clock.expired():
			return timedOut(call.label(), limit)
		case <-c.ctx.Done():
			return context.Cause(c.ctx)
		case err := <-sent:
			if err != nil {
				return c.sendFailure(err)
			}
		}
	}
}

// sendFailure prefers the end of the connection as the reason: a broken pipe
// says less than the exit status that follows it.
func (c *connection) sendFailure(err error) error {
	if !c.wire.HTTP() && !has[*Error](err) {
		select {
		case <-c.ctx.Done():
		case <-time.After(2 * time.Second):
		}
	}
	return cmp.Or(context.Cause(c.ctx), err)
}

// abandon records that a call was given up, and tells the server where it may still be at work.
func (c *connection) abandon(call *call, sent wire.Message, failure *Error) (seq int64) {
	defer call.giveUp()
	outcome, reason := capture.OutcomeFailed, ""
	switch failure.Kind {
	case ErrCancelled:
		outcome, reason = capture.OutcomeCancelled, "The user cancelled the request"
	case ErrTimeout:
		outcome, reason = capture.OutcomeTimeout, "The request timed out"
	}
	if sent.Raw != nil {
		seq = c.link.Abandon(capture.ToServer, sent, outcome, failure.Error())
	}
	closingStreamTells := c.wire.HTTP() && call.revision.Stateless()
	if reason != "" && !call.connecting && !closingStreamTells {
		ctx, cancel := context.WithTimeout(context.Background(), cancelWait)
		defer cancel()
		params := rawjson.Object{{Name: "requestId", Value: rawjson.Value(call.id)}, {Name: "reason", Value: rawjson.Quote(reason)}}
		_ = c.notify(ctx, call.revision, schema.NotifyCancelled, params.Raw()) // the log shows a failure
	}
	return seq
}

// notify sends a notification, and waits until the transport has taken it.
func (c *connection) notify(ctx context.Context, revision schema.Revision, method string, params json.RawMessage) *Error {
	if c.ctx.Err() != nil {
		return notConnected(context.Cause(c.ctx))
	}
	sent, done := c.send(ctx, jsonrpc.NewRequest("", method, params), wire.Outgoing{Revision: revision})
	var failure *Error
	select {
	case <-ctx.Done():
		failure = interrupted(ctx, method)
	case err := <-done:
		if err == nil {
			return nil
		}
		failure = explain(method, 0, c.sendFailure(err))
	}
	failure.addRecord(sent.Exchange)
	return failure
}
