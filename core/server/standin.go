package server

import (
	"context"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
)

// answer gives a request to the stand-in, if there is one and the request is in order.
func (c *Call) answer(ctx context.Context, request jsonrpc.Message) (rawjson.Value, error) {
	standIn := c.peer.server.listeners.StandIn()
	own := func() (rawjson.Value, error) { return c.route(ctx, request) }
	if standIn == nil || c.back.refusal != nil || c.stateless && checkStateless(c.flow.Session.Identity()) != nil {
		return own()
	}
	c.params = rawjson.Members(request.Params)
	raw, err := standIn(ctx, dispatch.Turn{Request: request, Stateless: c.stateless, Own: own, Relay: c.relay})
	if err != nil || !c.stateless {
		return raw, err
	}
	if result := rawjson.Members(raw); result != nil && !result.Has("resultType") {
		return c.withCacheHints(request.Method, result.With("resultType", rawjson.Quote("complete"))).Raw(), nil
	}
	return raw, nil
}

func (c *Call) relay(notification jsonrpc.Message) {
	switch token := c.meta(schema.MetaProgressToken); {
	case notification.Method == schema.NotifyProgress && token != nil:
		c.notify(notification.Method, rawjson.Set(notification.Params, token, "progressToken"))
	case notification.Method == schema.NotifyLog && c.wantsLog(schema.LogLevel(rawjson.Text(rawjson.Get(notification.Params, "level")))):
		c.notify(notification.Method, notification.Params)
	}
}
