package timeline

import (
	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// recordedMessage returns the message that an event would have had in an exchange where no listener saw it, or "".
func (t Trace) recordedMessage(on capture.Event) string {
	if t.store == nil {
		return "" // no row is selected
	}
	for _, position := range t.row.Positions() {
		record, _ := t.store.Record(position) // an unreadable record has no kind
		if record.Kind == capture.KindMessage && eventOf(record) == on {
			return string(record.Raw)
		}
	}
	return ""
}

// eventOf returns the event that a recorded message dispatches, or "" for a batch or for noise.
func eventOf(record capture.Record) capture.Event {
	messages, batch, err := jsonrpc.Parse(record.Raw)
	if err != nil || batch {
		return ""
	}
	kind := messages[0].Kind
	fromClient := record.Dir == capture.ToServer
	switch {
	case kind == jsonrpc.Request && fromClient:
		return capture.EventRequest
	case kind == jsonrpc.Request:
		return capture.EventServerRequest
	case kind == jsonrpc.Notification && fromClient:
		return capture.EventNotification
	case kind == jsonrpc.Notification:
		return capture.EventServerNotification
	case fromClient:
		return capture.EventClientResponse
	case rawjson.Get(record.Raw, "error") != nil:
		return capture.EventError
	}
	return capture.EventResponse
}
