package schema

import "encoding/json"

// ExtensionEvents is the key under which a server offers events (SEP-3415), from 2026-07-28 on.
const ExtensionEvents = "io.modelcontextprotocol/events"

// Methods of the Events extension. Those that subscribe and unsubscribe are for webhooks.
const (
	MethodListEvents        = "events/list"
	MethodPollEvents        = "events/poll"
	MethodStreamEvents      = "events/stream"
	MethodSubscribeEvents   = "events/subscribe"
	MethodUnsubscribeEvents = "events/unsubscribe"
)

// NotifyEventsChanged says that the list of events has changed.
const NotifyEventsChanged = "notifications/events/list_changed"

// Notifications of an events/stream request.
const (
	NotifyEventsActive     = "notifications/events/active"
	NotifyEvent            = "notifications/events/event"
	NotifyEventsHeartbeat  = "notifications/events/heartbeat"
	NotifyEventsError      = "notifications/events/error"
	NotifyEventsTerminated = "notifications/events/terminated"
)

// EventType is an entry of events/list.
type EventType struct {
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
	// Delivery has one or more of "push", "poll" and "webhook".
	Delivery      []string        `json:"delivery"`
	InputSchema   json.RawMessage `json:"inputSchema"`
	PayloadSchema json.RawMessage `json:"payloadSchema"`
}

// IsSubscription reports whether a request of this method stays open, to carry notifications.
func IsSubscription(method string) bool {
	return method == MethodListen || method == MethodStreamEvents
}
