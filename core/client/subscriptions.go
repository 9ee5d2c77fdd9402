package client

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Subscribe asks for notifications/resources/updated about a resource, which
// go to OnNotification. The context applies only to the request, not to the subscription.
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
	_, _, failure = c.request(ctx, schema.MethodSubscribe, params, nil)
	if failure == nil {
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

// WatchLists subscribes to the list_changed notifications that the server offers, which
// go to OnNotification. Before 2026-07-28 it does nothing, since servers send them anyway.
// Nor does it subscribe if Server.ClosesConnections is set, since the stream could block the server's only worker.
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
	offered := filter.ToolsChanged || filter.ResourcesChanged || filter.PromptsChanged
	if !offered || !server.Revision.Stateless() {
		return nil
	}
	if server.ClosesConnections {
		conn.link.Record(capture.Record{Kind: capture.KindNote, Note: notWatchingNote})
		return nil
	}
	return asError(conn.listen(ctx, "", filter))
}

// replaceSubscription ends the subscription for uri. Unless stop is nil, it registers a new one that stop ends.
func (c *connection) replaceSubscription(uri string, stop context.CancelFunc) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.subscriptions[uri]; old != nil {
		old()
	}
	if stop == nil {
		delete(c.subscriptions, uri)
	} else {
		c.subscriptions[uri] = stop
	}
}

// resubscribe carries the subscriptions of an expired session over to the new one.
func (c *connection) resubscribe(ctx context.Context) {
	c.mu.Lock()
	uris := slices.Sorted(maps.Keys(c.subscriptions))
	revision := c.server.Revision
	c.mu.Unlock()
	for _, uri := range uris {
		params, _ := uriParams(uri) // checked by Subscribe
		_, failure := c.roundTrip(ctx, request{method: schema.MethodSubscribe, params: params, revision: revision})
		if failure != nil {
			c.replaceSubscription(uri, nil)
			c.subscriptionEnded(uri, failure)
		}
	}
}

func (c *connection) subscriptionEnded(uri string, failure *Error) {
	if callback := c.client.settings.onSubscriptionEnd; callback != nil && c.ctx.Err() == nil {
		callback(uri, asError(failure))
	}
}

// listen opens a subscriptions/listen stream, and returns once it is acknowledged.
func (c *connection) listen(ctx context.Context, uri string, filter schema.SubscriptionFilter) *Error {
	asked := request{
		method:       schema.MethodListen,
		revision:     c.serverInfo().Revision,
		acknowledged: make(chan json.RawMessage, 1),
		params:       rawjson.Object{{Name: "notifications", Value: rawjson.MustEncode(filter)}},
	}
	listening, stop := context.WithCancel(context.Background())
	c.replaceSubscription(uri, stop)
	ended := c.inBackground(listening, asked)
	if failure := c.awaitSubscribed(ctx, uri, asked, ended); failure != nil {
		stop()
		return failure
	}
	c.spawn(func() {
		answer := <-ended
		if listening.Err() == nil {
			c.subscriptionEnded(uri, answer.failure)
		}
	})
	return nil
}

// awaitSubscribed waits for the acknowledgment, and makes sure that the stream does not block the server.
func (c *connection) awaitSubscribed(ctx context.Context, uri string, asked request, ended <-chan callResult) *Error {
	// The test costs a request, so it is made only for the first stream, that of WatchLists, or on suspicion.
	testWorkers := c.wire.HTTP() && (uri == "" || c.link.ClosesConnections())
	var overdue *clock
	if testWorkers {
		overdue = c.clocks.start(c.workerWait())
		defer c.clocks.stop(overdue)
	}
	for subscribed := false; !subscribed; {
		select {
		case <-ctx.Done():
			return interrupted(ctx, asked.method)
		case answer := <-ended:
			if answer.failure == nil {
				return answer.reply.withRecords(declinedSubscription("The server ended the subscription immediately."))
			}
			return answer.failure
		case acknowledged := <-asked.acknowledged:
			accepted := rawjson.Elements(rawjson.Get(acknowledged, "notifications", "resourceSubscriptions"))
			if uri != "" && len(accepted) == 0 {
				return declinedSubscription("The acknowledgment does not list this resource.")
			}
			subscribed = true
		case <-overdue.expired(): // a server that buffers its output holds back the acknowledgment
		}
		if testWorkers && !c.hasFreeWorker(ctx, asked.revision) {
			failure := subscriptionBlocks()
			c.link.Record(capture.Record{Kind: capture.KindNote, Note: failure.Error() + " " + failure.Hint})
			return failure
		}
	}
	return nil
}

func declinedSubscription(detail string) *Error {
	return &Error{
		Kind:    ErrRequest,
		Summary: "The server declined the subscription",
		Detail:  detail,
		Hint:    "Check that the server's capabilities include subscriptions.",
	}
}
