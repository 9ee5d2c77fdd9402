package server

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
)

const (
	pageSize     = 1000
	capabilities = `{"tools":{"listChanged":true},"resources":{"listChanged":true,"subscribe":true},` +
		`"prompts":{"listChanged":true},"logging":{},"completions":{}}`
	// sessionTasks is the tasks capability of 2025-11-25.
	sessionTasks = `{"list":{},"cancel":{},"requests":{"tools":{"call":{}}}}`
)

var emptyObject = rawjson.Value(`{}`)

func invalidParams(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf(format, args...)}
}

func methodNotFound(format string, args ...any) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: fmt.Sprintf(format, args...)}
}

// route chooses the handler for a request, as the listeners have left it.
func (c *Call) route(ctx context.Context, request jsonrpc.Message) (rawjson.Value, error) {
	c.params = rawjson.Members(request.Params)
	switch {
	case c.back.refusal != nil:
		return nil, c.back.refusal
	case request.Params != nil && rawjson.Kind(request.Params) != '{':
		return nil, invalidParams("The params are %s, not an object", rawjson.Describe(request.Params))
	case c.stateless:
		return c.routeStateless(ctx, request.Method)
	}
	switch request.Method {
	case schema.MethodInitialize:
		return c.initialize()
	case schema.MethodPing:
		return emptyObject, nil
	case schema.MethodSetLogLevel:
		return c.setLogLevel()
	case schema.MethodSubscribe, schema.MethodUnsubscribe:
		return c.setSubscription(request.Method == schema.MethodSubscribe)
	case schema.MethodDiscover:
		return nil, missingMeta(schema.MetaRevision)
	case schema.MethodGetTask, schema.MethodTaskResult, schema.MethodListTasks, schema.MethodCancelTask:
		if c.Session().Revision() == schema.Revision20251125 {
			return c.routeSessionTask(ctx, request.Method)
		}
	}
	return c.routeCommon(ctx, request.Method)
}

func (c *Call) routeCommon(ctx context.Context, method string) (rawjson.Value, error) {
	s := c.peer.server
	switch method {
	case schema.MethodListTools:
		return page("tools", entries(s, &s.tools), c.params)
	case schema.MethodListResources:
		return page("resources", entries(s, &s.resources), c.params)
	case schema.MethodListTemplates:
		return page("resourceTemplates", entries(s, &s.templates), c.params)
	case schema.MethodListPrompts:
		return page("prompts", entries(s, &s.prompts), c.params)
	case schema.MethodCallTool:
		return c.callTool(ctx)
	case schema.MethodReadResource:
		return c.readResource(ctx)
	case schema.MethodGetPrompt:
		return c.getPrompt(ctx)
	case schema.MethodComplete:
		return c.complete(ctx)
	}
	return nil, methodNotFound("Method not found: %.200s", method)
}

func missingMeta(key string) *jsonrpc.Error {
	return invalidParams("The request's _meta lacks %s", key)
}

// checkStateless returns the reason why a request cannot be served without a session, or nil.
func checkStateless(identity dispatch.Identity) error {
	if !identity.Revision.Known() || !identity.Revision.Stateless() {
		data := rawjson.Object{
			{Name: "supported", Value: rawjson.MustEncode(schema.Revisions())},
			{Name: "requested", Value: rawjson.Quote(string(identity.Revision))},
		}
		return &jsonrpc.Error{
			Code: schema.CodeUnsupportedRevision, Message: "Unsupported protocol version", Data: data.Raw(),
		}
	}
	if rawjson.Kind(identity.Capabilities) != '{' {
		return missingMeta(schema.MetaCapabilities)
	}
	return nil
}

func (c *Call) routeStateless(ctx context.Context, method string) (raw rawjson.Value, err error) {
	if err := checkStateless(c.flow.Session.Identity()); err != nil {
		return nil, err
	}
	switch method {
	case schema.MethodDiscover:
		versions := rawjson.Object{{Name: "supportedVersions", Value: rawjson.MustEncode(schema.Revisions())}}
		raw = c.peer.server.describe(c.Session().Revision(), versions)
	case schema.MethodListen:
		raw, err = c.listen(ctx)
	case schema.MethodCallTool, schema.MethodGetPrompt, schema.MethodReadResource:
		raw, err = c.serveRound(ctx, method)
	case schema.MethodGetTask, schema.MethodUpdateTask, schema.MethodCancelTask:
		raw, err = c.routeStatelessTask(method)
	default:
		raw, err = c.routeCommon(ctx, method)
	}
	if err != nil {
		return nil, err
	}
	result := rawjson.Members(raw)
	if !result.Has("resultType") {
		result = c.markComplete(method, result)
	}
	meta := rawjson.Set(result.Get("_meta"), rawjson.MustEncode(c.peer.server.info), schema.MetaServerInfo)
	return result.With("_meta", meta).Raw(), nil
}

// describe completes the result of initialize or server/discover.
func (s *Server) describe(revision schema.Revision, result rawjson.Object) rawjson.Value {
	offered := rawjson.Value(capabilities)
	if revision.Stateless() {
		offered = rawjson.Set(offered, emptyObject, "extensions", schema.ExtensionTasks)
	} else if revision == schema.Revision20251125 {
		offered = rawjson.Set(offered, rawjson.Value(sessionTasks), "tasks")
	}
	result = result.With("capabilities", offered)
	if s.instructions != "" {
		result = result.With("instructions", rawjson.Quote(s.instructions))
	}
	return result.Raw()
}

func (c *Call) initialize() (rawjson.Value, error) {
	identity := c.peer.session.Identity()
	identity.Revision = schema.Revision(c.params.Text("protocolVersion"))
	identity.Capabilities = c.params.Get("capabilities")
	if identity.Revision == "" {
		return nil, invalidParams("initialize needs a protocolVersion")
	}
	if !identity.Revision.Known() || identity.Revision.Stateless() {
		identity.Revision = schema.Revision20251125
	}
	_ = rawjson.Decode(c.params.Get("clientInfo"), &identity.ClientInfo) // optional, and only displayed
	c.peer.session.Identify(identity)
	c.peer.link.SetSession(identity.ID)

	s := c.peer.server
	s.mu.Lock()
	defer s.mu.Unlock()
	filter := &c.peer.subscriber.filter
	filter.ToolsChanged = true
	filter.ResourcesChanged = true
	filter.PromptsChanged = true
	return s.describe(identity.Revision, rawjson.Object{
		{Name: "protocolVersion", Value: rawjson.Quote(string(identity.Revision))},
		{Name: "serverInfo", Value: rawjson.MustEncode(s.info)},
	}), nil
}

func (c *Call) setLogLevel() (rawjson.Value, error) {
	level := schema.LogLevel(c.params.Text("level"))
	if !slices.Contains(schema.LogLevels(), level) {
		return nil, invalidParams("The level must be one of %v", schema.LogLevels())
	}
	c.peer.mu.Lock()
	defer c.peer.mu.Unlock()
	c.peer.logLevel = level
	return emptyObject, nil
}

// maxSubscriptions bounds the resources that one session subscribes to.
const maxSubscriptions = 10_000

// maxSubscribedURI bounds each of their URIs, in bytes.
const maxSubscribedURI = 8 << 10

func (c *Call) setSubscription(on bool) (rawjson.Value, error) {
	s := c.peer.server
	uri := c.URI()
	s.mu.Lock()
	defer s.mu.Unlock()
	uris := &c.peer.subscriber.filter.Resources
	*uris = slices.DeleteFunc(*uris, func(other string) bool { return other == uri })
	switch {
	case uri == "":
		return nil, invalidParams("The request needs a uri")
	case on && len(uri) > maxSubscribedURI:
		return nil, invalidParams("The uri is longer than the limit of %d KiB", maxSubscribedURI>>10)
	case on && len(*uris) == maxSubscriptions:
		return nil, invalidParams("A session can have %d subscriptions at most", maxSubscriptions)
	case on:
		*uris = append(*uris, uri)
	}
	return emptyObject, nil
}

// listen keeps a subscriptions/listen request open until it is cancelled or the client's input ends.
func (c *Call) listen(ctx context.Context) (rawjson.Value, error) {
	acknowledged := make(chan struct{})
	subscription := &subscriber{id: c.id, send: func(raw []byte) <-chan error {
		<-acknowledged // the acknowledgment must be sent first, and follows at once
		return c.back.send(raw)
	}}
	if err := rawjson.Decode(c.params.Get("notifications"), &subscription.filter); err != nil {
		return nil, invalidParams(`The request needs "notifications", an object that names the wanted notifications`)
	}
	filter, err := c.followTasks(subscription)
	if err != nil {
		return nil, err
	}
	unsubscribe := c.peer.server.subscribe(subscription)
	defer unsubscribe()
	acknowledgment := subscription.tagged(rawjson.Set(nil, filter, "notifications"))
	c.back.send(jsonrpc.NewRequest("", schema.NotifyAcknowledged, acknowledgment))
	close(acknowledged)
	for _, followed := range subscription.tasks {
		followed.sendStatus(subscription)
	}
	c.flow.Yield()
	select {
	case <-ctx.Done():
	case <-c.peer.inputEnded:
	}
	return subscription.tagged(emptyObject), nil
}

// cursor returns the position at which a list request continues.
func cursor(params rawjson.Object) (int, error) {
	if !params.Has("cursor") {
		return 0, nil
	}
	from, err := strconv.Atoi(params.Text("cursor"))
	if err != nil || from < 0 {
		return 0, invalidParams("Invalid cursor: %.80s", params.Get("cursor"))
	}
	return from, nil
}

func page[T any](member string, all []entry[T], params rawjson.Object) (rawjson.Value, error) {
	from, err := cursor(params)
	if err != nil {
		return nil, err
	}
	from = min(from, len(all))
	var listed []rawjson.Value
	for _, entry := range all[from:min(from+pageSize, len(all))] {
		listed = append(listed, entry.listed)
	}
	result := rawjson.Object{{Name: member, Value: rawjson.Array(listed)}}
	if from+pageSize < len(all) {
		result = result.With("nextCursor", rawjson.Quote(strconv.Itoa(from+pageSize)))
	}
	return result.Raw(), nil
}
