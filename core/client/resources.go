package client

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// ResourceResult is the contents of a resource.
type ResourceResult struct {
	schema.ResourceResult
	Raw json.RawMessage
}

func uriParams(uri string) (rawjson.Object, *Error) {
	if uri == "" {
		return nil, invalidArgument("The resource URI is invalid", errors.New("it is empty"))
	}
	return rawjson.Object{{Name: "uri", Value: rawjson.Quote(uri)}}, checkText(uri)
}

// ReadResource reads a resource.
func (c *Client) ReadResource(ctx context.Context, uri string, options ...CallOption) (*ResourceResult, error) {
	params, failure := uriParams(uri)
	if failure != nil {
		return nil, failure
	}
	_, answer, failure := c.request(ctx, schema.MethodReadResource, params, options)
	result := &ResourceResult{Raw: answer.result}
	if failure == nil {
		failure = decodeResult(answer, &result.ResourceResult, "contents")
	}
	if failure != nil {
		return nil, failure
	}
	return result, nil
}

// Subscribe asks for notifications/resources/updated about a resource, which
// OnNotification then hears. The context governs the asking only.
func (c *Client) Subscribe(ctx context.Context, uri string) error {
	params, failure := uriParams(uri)
	if failure != nil {
		return failure
	}
	conn, failure := c.current()
	if failure != nil {
		return failure
	}
	if conn.serverInfo().Revision.Stateless() {
		return asError(conn.listen(ctx, uri, schema.SubscriptionFilter{Resources: []string{uri}}))
	}
	if _, _, failure = c.request(ctx, schema.MethodSubscribe, params, nil); failure == nil {
		conn.replaceSubscription(uri, func() {})
	}
	return asError(failure)
}

// Unsubscribe ends a subscription.
func (c *Client) Unsubscribe(ctx context.Context, uri string) error {
	params, failure := uriParams(uri)
	if failure != nil {
		return failure
	}
	conn, failure := c.current()
	if failure != nil {
		return failure
	}
	conn.replaceSubscription(uri, nil)
	if !conn.serverInfo().Revision.Stateless() {
		_, _, failure = c.request(ctx, schema.MethodUnsubscribe, params, nil)
	}
	return asError(failure)
}

// WatchLists makes sure that OnNotification hears of changes to the lists for
// which the server offers that. Before 2026-07-28 servers tell unasked.
func (c *Client) WatchLists(ctx context.Context) error {
	conn, failure := c.current()
	if failure != nil {
		return failure
	}
	server := conn.serverInfo()
	changes := func(list *schema.ListCapability) bool { return list != nil && list.ListChanged }
	filter := schema.SubscriptionFilter{
		ToolsChanged:     changes(server.Capabilities.Tools),
		ResourcesChanged: changes(server.Capabilities.Resources),
		PromptsChanged:   changes(server.Capabilities.Prompts),
	}
	if server.Revision.Stateless() && (filter.ToolsChanged || filter.ResourcesChanged || filter.PromptsChanged) {
		return asError(conn.listen(ctx, "", filter))
	}
	return nil
}

// replaceSubscription ends the subscription for uri, and notes how to end the next, if any.
func (c *connection) replaceSubscription(uri string, stop context.CancelFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.subscriptions[uri]; old != nil {
		old()
	}
	if c.subscriptions[uri] = stop; stop == nil {
		delete(c.subscriptions, uri)
	}
}

// resubscribe carries the subscriptions of an expired session over to the new one.
func (c *connection) resubscribe(ctx context.Context) {
	c.mu.Lock()
	uris, revision := slices.Sorted(maps.Keys(c.subscriptions)), c.server.Revision
	c.mu.Unlock()
	for _, uri := range uris {
		params, _ := uriParams(uri) // checked by Subscribe
		if _, failure := c.roundTrip(ctx, request{method: schema.MethodSubscribe, params: params, revision: revision}); failure != nil {
			c.replaceSubscription(uri, nil)
			c.subscriptionEnded(uri, failure)
		}
	}
}

func (c *connection) subscriptionEnded(uri string, failure *Error) {
	if hear := c.client.settings.onSubscriptionEnd; hear != nil && c.ctx.Err() == nil {
		hear(uri, asError(failure))
	}
}

// listen opens a subscriptions/listen stream, and returns once it is acknowledged.
func (c *connection) listen(ctx context.Context, uri string, filter schema.SubscriptionFilter) *Error {
	asked := request{
		method: schema.MethodListen, revision: c.serverInfo().Revision, acknowledged: make(chan json.RawMessage, 1),
		params: rawjson.Object{{Name: "notifications", Value: rawjson.MustEncode(filter)}},
	}
	listening, stop := context.WithCancel(context.Background())
	c.replaceSubscription(uri, stop)
	ended := c.inBackground(listening, asked)

	select {
	case <-ctx.Done():
		stop()
		return interrupted(ctx, asked.method)
	case answer := <-ended:
		if answer.failure == nil {
			return answer.reply.evidenced(declinedSubscription("It ended the subscription at once."))
		}
		return answer.failure
	case acknowledged := <-asked.acknowledged:
		if uri != "" && len(rawjson.Elements(rawjson.Get(acknowledged, "notifications", "resourceSubscriptions"))) == 0 {
			stop()
			return declinedSubscription("Its acknowledgement leaves this resource out.")
		}
	}
	c.spawn(func() {
		if answer := <-ended; listening.Err() == nil {
			c.subscriptionEnded(uri, answer.failure)
		}
	})
	return nil
}

func declinedSubscription(detail string) *Error {
	return &Error{Kind: ErrRequest, Summary: "The server declined the subscription", Detail: detail, Hint: "Check that its capabilities offer it."}
}
