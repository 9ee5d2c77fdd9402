// Package replay is the replay server: it answers requests with the replies recorded in a capture.
package replay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"mcploupe/core/capture"
	"mcploupe/core/event"
	"mcploupe/core/event/rule"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/about"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/exchange"
	"mcploupe/internal/core/mcpheader"
)

// Replay is the server with its listeners.
type Replay struct {
	*server.Server
	Listeners *rule.Table
}

// recording is what the recorded server was asked, and where its answers are.
type recording struct {
	*exchange.Capture
	introduction introduction
	// labels names the different requests of each method.
	labels map[string][]string

	mu sync.Mutex
	// answers has the replies still to be given for each request. The last one is repeated.
	answers map[exchange.Key][]answer
}

type answer struct {
	*exchange.Exchange
	// interim marks a result of 2026-07-28 that asks for input or announces a task.
	interim bool
}

// New returns a replay server for the capture in store, which must stay open while it serves.
func New(ctx context.Context, store *capture.Store, options ...server.Option) (*Replay, error) {
	read, err := exchange.ReadServerSide(ctx, store)
	if err != nil {
		return nil, err
	}
	r := &recording{Capture: read, labels: map[string][]string{}, answers: map[exchange.Key][]answer{}}
	for _, e := range read.Exchanges {
		if e.Asked() && e.Answered() {
			if err := cmp.Or(r.add(e), ctx.Err()); err != nil {
				return nil, err
			}
		}
	}
	if len(r.answers) == 0 && r.introduction.capabilities == nil {
		return nil, fmt.Errorf("there is nothing to replay: no request in %s was answered", store.Path())
	}
	info := schema.Implementation{Name: "mcploupe-replay", Version: about.Version}
	_ = rawjson.Decode(r.introduction.info, &info) // optional
	events := event.NewDispatcher()
	listeners := (*rule.Table)(events)
	listeners.SetOverride(r.respond)
	options = append(options, server.WithDispatcher(events))
	replay := &Replay{Server: server.New(info, options...), Listeners: listeners}
	return replay, nil
}

func (r *recording) add(e *exchange.Exchange) error {
	request, reply, err := r.Messages(e)
	if err != nil {
		return err
	}
	result := rawjson.Members(reply.Result)
	r.introduction.learn(e.Method, result)
	if e.Method == schema.MethodInitialize || e.Method == schema.MethodDiscover {
		return nil
	}
	key := exchange.KeyOf(e.Method, request.Params)
	if r.answers[key] == nil {
		r.labels[e.Method] = append(r.labels[e.Method], exchange.Label(e.Method, request.Params))
	}
	interim := result.Has("resultType") && result.Text("resultType") != "complete"
	r.answers[key] = append(r.answers[key], answer{e, interim})
	return nil
}

// next returns the next answer that the client can understand, or nil.
func (r *recording) next(call dispatch.OverrideCall) *exchange.Exchange {
	key := exchange.KeyOf(call.Request.Method, call.Request.Params)
	r.mu.Lock()
	defer r.mu.Unlock()
	left := r.answers[key]
	at := slices.IndexFunc(left, func(answer answer) bool { return call.Stateless || !answer.interim })
	if at < 0 {
		return nil
	}
	r.answers[key] = left[min(at+1, len(left)-1):]
	return left[at].Exchange
}

func (r *recording) respond(_ context.Context, call dispatch.OverrideCall) (rawjson.Value, error) {
	method := call.Request.Method
	switch method {
	case schema.MethodInitialize, schema.MethodDiscover:
		own, err := call.Default()
		if err != nil {
			return nil, err
		}
		return oneLine(r.introduction.answer(method, rawjson.Members(own))), nil
	case schema.MethodPing, schema.MethodSetLogLevel, schema.MethodListen:
		return call.Default()
	}
	recorded := r.next(call)
	switch {
	case recorded != nil:
		return r.play(recorded, call)
	case method == schema.MethodSubscribe || method == schema.MethodUnsubscribe:
		return call.Default()
	}
	return nil, r.notRecorded(call.Request)
}

func (r *recording) play(recorded *exchange.Exchange, call dispatch.OverrideCall) (rawjson.Value, error) {
	for _, at := range recorded.During {
		notification, err := r.Message(at)
		if err != nil {
			return nil, err
		}
		notification.Params = oneLine(notification.Params)
		call.Notify(notification)
	}
	switch reply, err := r.Message(recorded.Reply); {
	case err != nil:
		return nil, err
	case reply.Malformed != "":
		return nil, errors.New("the recorded reply cannot be replayed: " + reply.Malformed)
	case reply.Error != nil:
		return nil, reply.Error
	default:
		return oneLine(reply.Result), nil
	}
}

// oneLine is for a body that was laid out over lines, as HTTP allows and stdio does not.
func oneLine(raw rawjson.Value) rawjson.Value {
	if bytes.ContainsAny(raw, "\r\n") {
		return rawjson.Compact(raw)
	}
	return raw
}

// notRecorded lists a few of the requests that were recorded: those for the same tool or prompt, if there are any.
func (r *recording) notRecorded(request jsonrpc.Message) error {
	const most = 8
	labels := r.labels[request.Method]
	text := "Not recorded: " + exchange.Label(request.Method, request.Params) + ". "
	if labels == nil {
		methods := human.Cut(strings.Join(slices.Sorted(maps.Keys(r.labels)), ", "), 1000)
		text += "The capture has no answer to this method. It has: " + cmp.Or(methods, "only the handshake")
		return &schema.Error{Code: jsonrpc.CodeMethodNotFound, Message: text}
	}
	subject, _ := mcpheader.Subject(request.Method, request.Params)
	other := func(label string) bool { return !strings.HasPrefix(label+" ", request.Method+" "+subject+" ") }
	alike := slices.DeleteFunc(slices.Clone(labels), other)
	if len(alike) > 0 {
		labels = alike
	}
	text += "The capture has: " + strings.Join(labels[:min(len(labels), most)], "; ")
	if len(labels) > most {
		text += fmt.Sprintf("; and %d more", len(labels)-most)
	}
	return &schema.Error{Code: jsonrpc.CodeInvalidParams, Message: text}
}
