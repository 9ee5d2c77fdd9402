package proxy

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/wire"
)

// ownRequest is a request that the tap sent, and whose reply the client does not get.
type ownRequest struct {
	frame wire.Frame
	reply chan jsonrpc.Message
	// listen is the id of the client's subscriptions/listen that this repeats, if it does.
	listen jsonrpc.ID
}

// sendOwn records and sends a message of the tap's own. The caller holds the lock.
func (r *reloader) sendOwn(p *serverProcess, id jsonrpc.ID, method string, params rawjson.Value) wire.Frame {
	frame := r.observe(capture.ToServer, wire.Packet{Raw: oneLine(jsonrpc.NewRequest(id, method, params)), EOL: "\n"})
	for _, message := range frame.Messages {
		r.tellTracer(message, id)
		p.conn.Send(p.ctx, wire.Outgoing{Message: message})
	}
	return frame
}

// startRequest sends a request under a new id. The caller holds the lock.
func (r *reloader) startRequest(p *serverProcess, method string, params rawjson.Value) *ownRequest {
	r.lastID++
	id := jsonrpc.ID(rawjson.Quote(r.idPrefix + strconv.Itoa(r.lastID)))
	if meta := rawjson.Members(rawjson.Get(params, "_meta")); meta.Has(schema.MetaProgressToken) {
		params = rawjson.Set(params, meta.With(schema.MetaProgressToken, nil).Raw(), "_meta")
	}
	request := &ownRequest{frame: r.sendOwn(p, id, method, params), reply: make(chan jsonrpc.Message, 1)}
	p.own[id] = request
	return request
}

// ask sends a request, and waits for its reply.
func (r *reloader) ask(ctx context.Context, p *serverProcess, method string, params rawjson.Value) (jsonrpc.Message, error) {
	if ctx.Err() != nil {
		return jsonrpc.Message{}, context.Cause(ctx)
	}
	r.mu.Lock()
	if r.state.initialize == nil {
		params = rawjson.Set(params, r.state.meta, "_meta")
	}
	request := r.startRequest(p, method, params)
	r.mu.Unlock()
	select {
	case reply := <-request.reply:
		return reply, nil
	case <-ctx.Done():
		return jsonrpc.Message{}, context.Cause(ctx)
	}
}

// restore sets the client's session up in a new process, and tells the client which lists have changed.
func (r *reloader) restore(ctx context.Context, p *serverProcess) error {
	r.mu.Lock()
	state := *r.state
	state.kept = slices.Clone(state.kept)
	r.mu.Unlock()
	if state.initialize == nil && state.meta == nil {
		r.say("restarted the server") // the client has yet to start its session
		return nil
	}
	declared, err := r.repeatHandshake(ctx, p, &state)
	if err != nil {
		return err
	}
	r.compareHandshakes(state.declared, declared)
	if err := r.repeatSettings(ctx, p, &state); err != nil {
		return err
	}
	lists, err := r.readSettledLists(ctx, p, declared)
	if err != nil {
		return err
	}
	r.announceLists(lists)
	return nil
}

// repeatHandshake returns the result, which is nil for a server that does not answer server/discover with one.
func (r *reloader) repeatHandshake(ctx context.Context, p *serverProcess, state *sessionState) (rawjson.Value, error) {
	if state.initialize == nil {
		reply, err := r.ask(ctx, p, schema.MethodDiscover, nil)
		if reply.Error != nil && state.declared != nil {
			return nil, fmt.Errorf("it refused %s: %w", schema.MethodDiscover, reply.Error)
		}
		return reply.Result, err
	}
	reply, err := r.ask(ctx, p, schema.MethodInitialize, state.initialize)
	if err != nil {
		return nil, err
	}
	if reply.Error != nil {
		return nil, fmt.Errorf("it refused %s: %w", schema.MethodInitialize, reply.Error)
	}
	if state.initialized {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.sendOwn(p, "", schema.NotifyInitialized, nil)
	}
	return reply.Result, nil
}

// compareHandshakes warns of what the client cannot be told any more.
func (r *reloader) compareHandshakes(before, after rawjson.Value) {
	if before == nil {
		return
	}
	var added []string
	for _, capability := range rawjson.Members(rawjson.Get(after, "capabilities")) {
		if rawjson.Get(before, "capabilities", capability.Name) == nil {
			added = append(added, capability.Name)
		}
	}
	if len(added) > 0 {
		r.warn("the server now declares " + strings.Join(added, ", ") +
			", but a capability cannot be added to a running session. Reconnect the client to use it")
	}
	version := rawjson.Text(rawjson.Get(after, "protocolVersion"))
	if version != rawjson.Text(rawjson.Get(before, "protocolVersion")) {
		r.warn("the server now uses protocol version " + version + ", and the client does not. Reconnect the client")
	}
}

// repeatSettings sends the log level and the subscriptions again.
func (r *reloader) repeatSettings(ctx context.Context, p *serverProcess, state *sessionState) error {
	if state.overflowed {
		r.warn("the client has too many subscriptions, so some were not repeated. Reconnect the client to restore them")
	}
	for _, kept := range state.kept {
		if kept.Method == schema.MethodListen {
			r.repeatListen(p, kept)
		}
		if !kept.answered {
			continue
		}
		reply, err := r.ask(ctx, p, kept.Method, kept.Params)
		if err != nil {
			return err
		}
		if reply.Error != nil {
			r.warn("the new process refused " + kept.Method + ": " + reply.Error.Message)
		}
	}
	return nil
}

func (r *reloader) repeatListen(p *serverProcess, listen *keptRequest) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.state.listen(listen.ID) != nil { // the client may have ended it meanwhile
		request := r.startRequest(p, listen.Method, listen.Params)
		request.listen = listen.ID
	}
}
