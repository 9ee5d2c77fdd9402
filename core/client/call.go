package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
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
	// connecting marks server/discover and initialize, for which no notifications/cancelled is sent.
	connecting bool
	// acknowledged gets the params of a subscription's acknowledgment.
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
	// blocked is set while the server is overdue in accepting our response to a request that it made in this call.
	blocked atomic.Pointer[Error]
	// stray describes a response without this call's id that may have been meant for it.
	stray atomic.Pointer[string]
	// failing starts the short wait after which a malformed reply ends the call.
	failing sync.Once
	// streaming stops the clock at the first notification of a stream of events.
	streaming sync.Once
	// ctx ends if the call is abandoned, which closes its stream and withdraws the server's requests for input.
	// It does not end when the call is answered, so that the server can close the stream itself.
	ctx    context.Context
	cancel context.CancelFunc
}

type outcome struct {
	reply jsonrpc.Message
	err   error
	seq   int64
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
	return r.withRecords(malformedResult(r.label, cause))
}

// withRecords adds the records of the request and its reply to an error.
func (r reply) withRecords(failure *Error) *Error {
	failure.addRecord(r.exchange)
	failure.addRecord(r.seq)
	return failure
}

// roundTrip sends one request, and waits for its reply, a timeout, cancellation or the end of the connection.
func (c *connection) roundTrip(ctx context.Context, asked request) (reply, *Error) {
	answer := reply{label: asked.label()}
	if ctx.Err() != nil {
		return answer, interrupted(ctx, answer.label)
	}
	call := c.register(asked)
	defer c.clocks.stop(call.clock)

	sentAt := time.Now()
	raw := jsonrpc.NewRequest(call.id, asked.method, c.paramsOf(call))
	outgoing := wire.Outgoing{Revision: asked.revision, Header: asked.header, Answered: call.answered}
	sent, done := c.send(call.ctx, raw, outgoing)
	answer.exchange = sent.Exchange
	if asked.onSent != nil {
		asked.onSent(sent.Exchange)
	}
	if err := c.await(ctx, call, done); err != nil {
		// The reply may have arrived at the same moment, and then it wins.
		unanswered := c.take(call.id) != nil
		if unanswered {
			failure := explain(answer.label, time.Since(sentAt), err)
			c.addWhatArrived(call, failure)
			call.explainBlocked(failure)
			answer.seq = c.abandon(call, sent, failure)
			return answer, answer.withRecords(failure)
		}
	}
	<-call.answered
	answer.seq = call.outcome.seq
	answer.result = call.outcome.reply.Result
	if call.outcome.err != nil {
		failure := explain(answer.label, time.Since(sentAt), call.outcome.err)
		c.abandon(call, sent, failure)
		return answer, answer.withRecords(failure)
	}
	return answer, answer.check(call.outcome.reply)
}

// check returns the error for a reply that is malformed or is a JSON-RPC error.
func (r reply) check(message jsonrpc.Message) *Error {
	switch {
	case message.Malformed != "":
		return r.malformed(errors.New(message.Malformed))
	case message.Error != nil:
		return r.withRecords(refused(r.label, message.Error))
	case rawjson.Kind(message.Result) != '{':
		return r.malformed(errors.New("its result is " + rawjson.Describe(message.Result) + ", not an object"))
	}
	return nil
}

func (c *connection) register(asked request) *call {
	call := &call{request: asked, answered: make(chan struct{})}
	call.ctx, call.cancel = context.WithCancel(context.Background())
	if asked.timeout == nil && !asked.connecting {
		call.clock = c.clocks.start(c.client.settings.requestTimeout)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	call.number = c.lastID
	call.id = jsonrpc.NumberID(c.lastID)
	c.calls[call.id] = call
	return call
}

// paramsOf adds our _meta to the params. What the caller put there stays.
func (c *connection) paramsOf(call *call) json.RawMessage {
	ours := c.client.meta(call.revision)
	if call.revision.Stateless() && (call.asTask || strings.HasPrefix(call.method, "tasks/")) {
		capabilities := ours.Get(schema.MetaCapabilities)
		capabilities = rawjson.Set(capabilities, rawjson.Value(`{}`), "extensions", schema.ExtensionTasks)
		ours = ours.With(schema.MetaCapabilities, c.client.settings.profile.over(capabilities))
	}
	if extra := c.client.settings.profile.Meta; extra != nil {
		ours = append(ours, rawjson.Members(extra)...)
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

// await returns nil once the call is settled, or else the reason to abandon it.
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

// abandon records that a call is no longer awaited. After a timeout or cancellation it also tells the server.
func (c *connection) abandon(call *call, sent wire.Message, failure *Error) (seq int64) {
	defer call.cancel()
	outcome := capture.OutcomeFailed
	reason := ""
	switch failure.Kind {
	case ErrCancelled:
		outcome = capture.OutcomeCancelled
		reason = "The user cancelled the request"
	case ErrTimeout:
		outcome = capture.OutcomeTimeout
		reason = "The request timed out"
	}
	if sent.Raw != nil {
		seq = c.link.Abandon(capture.ToServer, sent, outcome, failure.Error())
	}
	cancelsByClosingStream := c.wire.HTTP() && call.revision.Stateless()
	if reason != "" && !call.connecting && !cancelsByClosingStream {
		ctx, cancel := context.WithTimeout(context.Background(), cancelWait)
		defer cancel()
		params := rawjson.Object{
			{Name: "requestId", Value: rawjson.Value(call.id)},
			{Name: "reason", Value: rawjson.Quote(reason)},
		}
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
