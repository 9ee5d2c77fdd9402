package wire

import (
	"cmp"
	"fmt"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	tracked "mcploupe/internal/core/exchange"
)

// MaxOpen bounds the unanswered requests that a link keeps for pairing.
const MaxOpen = 100_000

// pair finds the exchange that a message belongs to, and returns its fault.
func (l *Link) pair(dir capture.Direction, message *Message, via jsonrpc.ID) (fault string) {
	switch message.Kind {
	case jsonrpc.Request:
		message.Exchange = capture.NewExchange
		if open := l.open[requestKey{dir, message.ID.Key()}]; open != nil && !open.abandoned {
			fault = fmt.Sprintf("The id %s belongs to a request that is still open.", message.ID)
		}
	case jsonrpc.Response:
		fault = l.pairResponse(dir, message, via)
	case jsonrpc.Notification:
		fault = l.pairNotification(dir, message)
	}
	if problem := cmp.Or(message.Malformed, message.Fault); problem != "" {
		return "This message is malformed: " + problem + "."
	}
	return fault
}

func (l *Link) pairResponse(dir capture.Direction, message *Message, via jsonrpc.ID) (fault string) {
	key := requestKey{dir.Reverse(), cmp.Or(message.ID, via).Key()}
	if l.refusesProbe(key, message) {
		key = l.probe
	}
	if key.dir == l.probe.dir {
		l.probe = requestKey{}
	}
	open := l.open[key]
	switch {
	case open == nil && message.ID == "":
		return "This response has no id, so it matches no request."
	case open == nil:
		return fmt.Sprintf("This response has the id %s, which matches no open request.", message.ID)
	case open.abandoned:
		fault = "This response came late: its request had already been cancelled, timed out or failed."
	}
	message.Exchange = open.seq
	message.ReplyTo = key.id
	delete(l.open, key)
	// A task keeps reporting progress after the reply that announces it. That reply is short, so skip long ones.
	if len(message.Result) > keptStart || open.token == "" || rawjson.Get(message.Result, "task", "taskId") == nil {
		delete(l.tokens, requestKey{key.dir, open.token})
	}
	return fault
}

// refusesProbe reports whether a response is an error with no usable id that can only be for server/discover.
// Some older servers refuse whatever comes before initialize without reading its id.
func (l *Link) refusesProbe(key requestKey, response *Message) bool {
	return IsPlaceholderID(response.ID) && response.Error != nil && l.open[key] == nil && key.dir == l.probe.dir
}

// IsPlaceholderID reports whether an id is what servers send when they have not read the request's.
func IsPlaceholderID(id jsonrpc.ID) bool { return id == "" || id == `""` || id == "0" }

func (l *Link) pairNotification(dir capture.Direction, message *Message) (fault string) {
	var open *exchange
	switch message.Method {
	case schema.NotifyProgress:
		open = l.tokens[requestKey{dir.Reverse(), IDAt(message.Params, "progressToken")}]
		if open == nil {
			fault = "This progress token matches no open request."
		}
	case schema.NotifyCancelled:
		open = l.open[requestKey{dir, IDAt(message.Params, "requestId")}]
		if open != nil {
			open.abandoned = true
		}
	case schema.NotifyAcknowledged, schema.NotifyEventsActive:
		open = l.open[requestKey{dir.Reverse(), IDAt(message.Params, "_meta", schema.MetaSubscriptionID)}]
	case schema.NotifyInitialized, schema.NotifyLog, schema.NotifyToolsChanged, schema.NotifyResourcesChanged,
		schema.NotifyPromptsChanged, schema.NotifyRootsChanged, schema.NotifyResourceUpdated,
		schema.NotifyElicitComplete, schema.NotifyTaskStatus, schema.NotifyTask,
		schema.NotifyEvent, schema.NotifyEventsHeartbeat, schema.NotifyEventsError, schema.NotifyEventsTerminated,
		schema.NotifyEventsChanged:
	default:
		fault = "The protocol has no notification of this name."
	}
	if open != nil {
		message.Exchange = open.seq
	}
	return fault
}

// remember notes a request as open, now that its record has a Seq.
func (l *Link) remember(dir capture.Direction, message *Message, seq int64) {
	if message.Kind == jsonrpc.Response && message.Exchange != 0 {
		return
	}
	message.Exchange = seq
	if message.Kind != jsonrpc.Request || message.ID == "" {
		return
	}
	if message.Method == schema.MethodDiscover && len(l.open) == 0 {
		l.probe = requestKey{dir, message.ID.Key()}
	}
	tracked.DropOldest(l.open, MaxOpen, (*exchange).firstSeq)
	tracked.DropOldest(l.tokens, MaxOpen, (*exchange).firstSeq)
	open := &exchange{seq: seq, token: IDAt(message.Params, "_meta", schema.MetaProgressToken)}
	l.open[requestKey{dir, message.ID.Key()}] = open
	if open.token != "" {
		l.tokens[requestKey{dir, open.token}] = open
	}
}

func (e *exchange) firstSeq() int64 { return e.seq }

// IDAt returns the id or progress token at a path of params, ready to be compared.
func IDAt(params []byte, path ...string) jsonrpc.ID {
	return jsonrpc.ID(rawjson.Get(params, path...)).Key()
}
