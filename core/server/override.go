package server

import (
	"context"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
)

// handle gives a valid request to the override, if there is one, and otherwise routes it.
func (c *Call) handle(ctx context.Context, request jsonrpc.Message) (rawjson.Value, error) {
	override := c.peer.server.listeners.Override()
	if override == nil || c.back.refusal != nil || c.stateless && checkStateless(c.flow.Session.Identity()) != nil {
		return c.route(ctx, request)
	}
	c.params = rawjson.Members(request.Params)
	raw, err := override(ctx, dispatch.OverrideCall{
		Request:   request,
		Stateless: c.stateless,
		Default:   func() (rawjson.Value, error) { return c.route(ctx, request) },
		Notify:    c.notifyIfWanted,
	})
	if err != nil || !c.stateless {
		return raw, err
	}
	if result := rawjson.Members(raw); result != nil && !result.Has("resultType") {
		return c.markComplete(request.Method, result).Raw(), nil
	}
	return raw, nil
}

func (c *Call) notifyIfWanted(notification jsonrpc.Message) {
	switch notification.Method {
	case schema.NotifyProgress:
		if token := c.meta(schema.MetaProgressToken); token != nil {
			c.notify(notification.Method, rawjson.Set(notification.Params, token, "progressToken"))
		}
	case schema.NotifyLog:
		level := schema.LogLevel(rawjson.Text(rawjson.Get(notification.Params, "level")))
		if c.wantsLog(level) {
			c.notify(notification.Method, notification.Params)
		}
	}
}
