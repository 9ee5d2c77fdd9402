package app

import (
	"mcploupe/app/source"
	"mcploupe/app/target"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

// CanReplay reports whether the entry's requests can be sent again, by its client or through its tap.
func (e *Entry) CanReplay() bool {
	tap, isTap := e.Source.(*source.Tap)
	return e.Client != nil || isTap && tap.CanReplay()
}

// ReplayRequest sends a recorded request again. The entry must be one that CanReplay.
func (a *App) ReplayRequest(entry *Entry, request *jsonrpc.Message) {
	sender := entry
	if tap, isTap := entry.Source.(*source.Tap); isTap {
		if tap.URL() == "" {
			tap.Replay(request.Raw)
			return
		}
		// A tap on HTTP serves any number of clients, so the window becomes another.
		address := target.Default()
		address.URL = tap.URL()
		sender = a.Open(a.Saved.FindOrAdd(address))
		a.Select(entry)
	}
	if sender != nil {
		sender.Client.Custom.Send(request.Method, string(rawjson.Indent(target.OwnParams(request.Params))))
	}
}
