package catalog

import (
	"context"

	"mcploupe/app/connection"
	"mcploupe/app/ui"
	"mcploupe/core/client"
)

// CanSubscribe reports whether the server can send updates for the item.
func (i *Item) CanSubscribe() bool {
	capability := i.Catalog.capability()
	connected := i.Catalog.connection.State == connection.Connected
	return connected && i.IsResource() && capability != nil && capability.Subscribe
}

// ToggleSubscription subscribes to the resource, or unsubscribes.
func (i *Item) ToggleSubscription() {
	if !i.CanSubscribe() {
		return
	}
	defer i.Catalog.rowsChanged()
	if i.Subscription != "" {
		i.unsubscribe()
		return
	}
	uri, err := i.URI()
	if err != nil {
		i.Runs.Reject(invalidArguments, err)
		return
	}
	i.subscribe(uri)
}

func (i *Item) subscribe(uri string) {
	c := i.Catalog
	i.Subscription = uri
	c.updates.Store(uri, new(ui.Latest))
	send := func(ctx context.Context, server *client.Client) error { return server.Subscribe(ctx, uri) }
	c.connection.SendOrRevert(send, func() { c.subscriptionEnded(uri) })
}

func (i *Item) unsubscribe() {
	uri := i.Subscription
	i.Subscription = ""
	i.Catalog.updates.Delete(uri)
	send := func(ctx context.Context, server *client.Client) error { return server.Unsubscribe(ctx, uri) }
	i.Catalog.connection.SendOrRevert(send, func() {})
}

// resubscribe restores the subscriptions on a new connection.
func (c *Catalog) resubscribe() {
	c.updates.Clear()
	for _, item := range c.Items {
		if item.Subscription != "" {
			item.subscribe(item.Subscription)
		}
	}
}

// resourceUpdated runs on the read loop.
func (c *Catalog) resourceUpdated(uri string) {
	slot, subscribed := c.updates.Load(uri)
	if !subscribed {
		return
	}
	c.ui.PostLatest(slot.(*ui.Latest), func() {
		for _, item := range c.subscribedTo(uri) {
			item.Mark = MarkUpdated
		}
		c.rowsChanged()
	})
}

func (c *Catalog) subscriptionEnded(uri string) {
	for _, item := range c.subscribedTo(uri) {
		item.Subscription = ""
		item.Mark = MarkUnsubscribed
	}
	c.rowsChanged()
}

func (c *Catalog) subscribedTo(uri string) []*Item {
	var items []*Item
	for _, item := range c.Items {
		if uri != "" && item.Subscription == uri {
			items = append(items, item)
		}
	}
	return items
}
