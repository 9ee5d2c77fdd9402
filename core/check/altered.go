package check

import (
	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/core/exchange"
)

// addStep keeps the server from being blamed for what the user or a jq listener did to a request or its reply.
func (r *run) addStep(conn *connection, record capture.Record) {
	req := conn.pending.Linked(record.Exchange)
	if req == nil || req.altered {
		return
	}
	if record.Kind == capture.KindHold {
		req.paused = true
		// A traced server's reply can be recorded before the edit that the user made to it.
		req.altered = record.Language != ""
		return
	}
	switch exchange.EffectOf(record) {
	case exchange.NoEffect:
	case exchange.ChangedRequest:
		req.replace(record.After)
	case exchange.ChangedReply:
		r.checkOwnReply(conn, req, record.Before)
		req.altered = true
	case exchange.KeptRequest, exchange.KeptReply:
		req.altered = true
	}
}

// replace makes the request the one that the server got.
func (req *request) replace(text string) {
	messages, _, err := jsonrpc.Parse([]byte(text))
	if err != nil {
		req.altered = true
		return
	}
	changed := newRequest(capture.Record{Seq: req.exchange, Fault: messages[0].Fault}, messages[0])
	changed.paused = req.paused
	*req = *changed
}

// checkOwnReply checks a reply as the server gave it.
func (r *run) checkOwnReply(conn *connection, req *request, text string) {
	messages, _, err := jsonrpc.Parse([]byte(text))
	if err == nil {
		r.checkReply(conn, req, messages[0], site{r.traffic, req.method, req.exchange, messages[0].Raw})
	}
}
