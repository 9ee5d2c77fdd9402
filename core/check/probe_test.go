package check

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func TestRefusingDiscoveryWithNoUsableIDIsNoFinding(t *testing.T) {
	for _, idMember := range []string{``, `"id":null,`, `"id":"",`} {
		store := mcptest.NewCapture(t)
		s := &script{Link: wire.NewLink(store, wire.DefaultMaxMessage), store: store}
		s.say(capture.ToServer, `{"jsonrpc":"2.0","id":1,"method":"server/discover"}`)
		s.say(capture.ToClient, `{"jsonrpc":"2.0",`+idMember+`"error":{"code":-32600,"message":"no session"}}`)
		if found := s.findings(t); len(found) > 0 {
			t.Errorf("%s: found %v", idMember, found)
		}
	}
}

func TestASingleWorkerIsNotBlamedForOurStream(t *testing.T) {
	for _, connection := range []string{"close", "keep-alive"} {
		// The worker never notices that the subscription's stream was closed.
		var blocked atomic.Bool
		server := mcptest.HTTP(t, mcptest.Behaviour{Modern: true}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
			if blocked.Load() {
				<-r.Context().Done()
				return true
			}
			blocked.Store(message.Method == schema.MethodListen)
			w.Header().Set("Connection", connection)
			return false
		})
		found := ruleIDs(probe(t, Checker{Patience: 5 * time.Second}, server))
		if strings.Contains(found, "no-reply") || blocked.Load() != (connection == "keep-alive") {
			t.Errorf("with Connection: %s, found %q, and blocked is %t", connection, found, blocked.Load())
		}
	}
}
