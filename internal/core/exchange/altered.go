package exchange

import (
	"slices"
	"strings"

	"mcploupe/core/capture"
)

// maxNames bounds Alteration.By.
const maxNames = 16

// Effect is what a record says was done to a client's request from outside the server: by the user, or by a jq listener.
type Effect int

// The effects.
const (
	NoEffect       Effect = iota
	ChangedRequest        // the server got the record's After
	ChangedReply          // the reply was the record's Before
	KeptRequest           // it was answered or failed, and did not reach the handler
	KeptReply             // an error was sent in place of the reply
)

// EffectOf reads a record. A server's own listeners, which are traced or written in Go, are part of that server.
func EffectOf(record capture.Record) Effect {
	serversOwn := record.Language != "" || strings.Contains(record.Source, ".go:")
	if record.Kind != capture.KindListener || serversOwn && !record.ByUser {
		return NoEffect
	}
	failed := record.Outcome == capture.OutcomeFailed && record.Reason != capture.ReasonOnlyObserves
	onRequest := record.Event == capture.EventRequest
	onReply := record.Event == capture.EventResponse || record.Event == capture.EventError
	// Outside a traced server, a failure on an error leaves that error as it was.
	canKeepReply := record.Event == capture.EventResponse || onReply && record.Language != ""
	switch {
	case onRequest && (failed || record.Outcome == capture.OutcomeAnswered):
		return KeptRequest
	case onRequest && record.After != "":
		return ChangedRequest
	case canKeepReply && failed:
		return KeptReply
	case onReply && record.After != "":
		return ChangedReply
	}
	return NoEffect
}

// Alteration is how an exchange differed on the server's side from what its client sent and received.
type Alteration struct {
	// By names the listeners that altered it, with "you" for the user. It is empty if none did.
	By []string

	// request and method are what the server got, if that was changed.
	request Place
	method  string
	// reply is the server's own, if that was changed. With replyKept, the zero Place means that it is not known.
	reply     Place
	replyKept bool
	// awaitsNote says that a tap's note with the server's reply may follow.
	awaitsNote bool
}

func (a *Alteration) add(record capture.Record, position int64) {
	if record.Kind == capture.KindNote && a.awaitsNote && record.Fault == "" && record.Raw != nil {
		a.reply = Place{Position: position}
		a.awaitsNote = false
	}
	effect := EffectOf(record)
	if effect == NoEffect {
		return
	}
	if len(a.By) < maxNames && !slices.Contains(a.By, record.Listener) {
		a.By = append(a.By, record.Listener)
	}
	if effect == ChangedRequest {
		a.request = Place{Position: position, part: afterPart}
		a.method = messagesOf(afterPart.of(record))[0].Method
		return
	}
	if a.replyKept {
		return // only the first alteration met the server's own reply
	}
	a.replyKept = true
	a.awaitsNote = effect == KeptReply
	if effect == ChangedReply {
		a.reply = Place{Position: position, part: beforePart}
	}
}

// forgetBatches leaves no reply of an altered batch as the server's, since its messages share their steps.
func forgetBatches(ordered []*Exchange) {
	var first *Exchange
	for _, e := range ordered {
		if e.Request.Index == 0 {
			first = e
		} else if first != nil && first.Request.Position == e.Request.Position && first.Altered.By != nil {
			first.Altered = Alteration{By: first.Altered.By, replyKept: true}
			e.Altered = first.Altered
		}
	}
}

// ServerSide returns the exchange with the request that the server got, and the reply that it gave.
// That is unanswered if the server was not asked, or its reply was not recorded.
func (e *Exchange) ServerSide() *Exchange {
	if e.Altered.By == nil {
		return e
	}
	own := *e
	if e.Altered.request != (Place{}) {
		own.Request = e.Altered.request
		own.Method = e.Altered.method
	}
	if e.Altered.replyKept {
		own.Reply = e.Altered.reply
	}
	return &own
}

// part is the member of a record that holds a message.
type part uint8

const (
	rawPart part = iota
	beforePart
	afterPart
)

func (p part) of(record capture.Record) []byte {
	switch p {
	case beforePart:
		return []byte(record.Before)
	case afterPart:
		return []byte(record.After)
	}
	return record.Raw
}
