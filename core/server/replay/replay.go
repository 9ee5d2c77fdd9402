// Package replay is a server that stands in for the one in a capture.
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
	Listeners *dispatch.Table
}

// recording is what the recorded server was asked, and where its answers are.
type recording struct {
	*exchange.Capture
	introduction introduction
	// labels names the different requests of each method.
	labels map[string][]string

	mu sync.Mutex
	// answers has those still to be given, and always the last.
	answers map[exchange.Key][]answer
}

type answer struct {
	*exchange.Exchange
	// interim marks a result of 2026-07-28 that asks for input or announces a task.
	interim bool
}

// New returns a stand-in for the server in store, which must stay open while it serves.
func New(ctx context.Context, store *capture.Store, options ...server.Option) (*Replay, error) {
	read, err := exchange.Read(ctx, store)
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
	_ = rawjson.Decode(r.introduction.info, &info) // a capture need not have it
	events := event.NewDispatcher()
	replay := &Replay{server.New(info, append(options, server.WithDispatcher(events))...), (*dispatch.Table)(events)}
	replay.Listeners.SetStandIn(r.respond)
	return replay, nil
}

func (r *recording) add(e *exchange.Exchange) error {
	request, reply, err := r.Messages(e)
	if err != nil {
		return err
	}
	result := rawjson.Members(reply.Result)
	if r.introduction.learn(e.Method, result); e.Method == schema.MethodInitialize || e.Method == schema.MethodDiscover {
		return nil
	}
	key := exchange.KeyOf(e.Method, request.Params)
	if r.answers[key] == nil {
		r.labels[e.Method] = append(r.labels[e.Method], exchange.Label(e.Method, request.Params))
	}
	r.answers[key] = append(r.answers[key], answer{e, result.Has("resultType") && result.Text("resultType") != "complete"})
	return nil
}

// next returns the next answer that the client can understand, or nil.
func (r *recording) next(turn dispatch.Turn) *exchange.Exchange {
	key := exchange.KeyOf(turn.Request.Method, turn.Request.Params)
	r.mu.Lock()
	defer r.mu.Unlock()
	left := r.answers[key]
	at := slices.IndexFunc(left, func(answer answer) bool { return turn.Stateless || !answer.interim })
	if at < 0 {
		return nil
	}
	r.answers[key] = left[min(at+1, len(left)-1):]
	return left[at].Exchange
}

func (r *recording) respond(_ context.Context, turn dispatch.Turn) (rawjson.Value, error) {
	method := turn.Request.Method
	switch method {
	case schema.MethodInitialize, schema.MethodDiscover:
		own, err := turn.Own()
		if err != nil {
			return nil, err
		}
		return oneLine(r.introduction.inPlaceOf(method, rawjson.Members(own))), nil
	case schema.MethodPing, schema.MethodSetLogLevel, schema.MethodListen:
		return turn.Own()
	}
	switch recorded := r.next(turn); {
	case recorded != nil:
		return r.play(recorded, turn)
	case method == schema.MethodSubscribe || method == schema.MethodUnsubscribe:
		return turn.Own()
	}
	return nil, r.notRecorded(turn.Request)
}

func (r *recording) play(recorded *exchange.Exchange, turn dispatch.Turn) (rawjson.Value, error) {
	for _, at := range recorded.During {
		notification, err := r.Message(at)
		if err != nil {
			return nil, err
		}
		notification.Params = oneLine(notification.Params)
		turn.Relay(notification)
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
	labels, text := r.labels[request.Method], "Not recorded: "+exchange.Label(request.Method, request.Params)+". "
	if labels == nil {
		methods := strings.Join(slices.Sorted(maps.Keys(r.labels)), ", ")
		return &schema.Error{Code: jsonrpc.CodeMethodNotFound, Message: text + "The capture has no answer to this method. It has: " + cmp.Or(human.Cut(methods, 1000), "only the handshake")}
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
