package wire

import (
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
)

func TestUnansweredRequestsAreBounded(t *testing.T) {
	link := NewLink(nil, DefaultMaxMessage)
	for number := range int64(MaxOpen + 1) {
		request := Message{Message: jsonrpc.Message{Kind: jsonrpc.Request, ID: jsonrpc.NumberID(number)}}
		link.remember(capture.ToServer, &request, number+1)
	}
	if link.Awaits(capture.ToServer, "0") || !link.Awaits(capture.ToServer, jsonrpc.NumberID(MaxOpen)) {
		t.Error("want the oldest request dropped, and the newest kept")
	}
}
