package client_test

import (
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func refusalWith(idMember string) []byte {
	return []byte(`{"jsonrpc":"2.0",` + idMember + `"error":{"code":-32600,"message":"A valid session id is REQUIRED"}}`)
}

func TestAnErrorWithNoUsableIDRefusesTheProbe(t *testing.T) {
	for _, idMember := range []string{``, `"id":null,`, `"id":"",`} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			s := connect(t, scripted{handle: func(request transport.Outgoing) []byte {
				if request.Method == schema.MethodDiscover {
					return refusalWith(idMember)
				}
				return replyTo(request)
			}})
			if took := time.Since(began); took != 0 {
				t.Errorf("%s: waited %s", idMember, took)
			}
			records := mcptest.Records(t, s.store, capture.KindMessage)
			if probe, refusal := records[0], records[1]; refusal.Exchange != probe.Seq || refusal.Fault != "" {
				t.Errorf("%s: the refusal is in exchange %d, with the fault %q", idMember, refusal.Exchange, refusal.Fault)
			}
		})
	}
}

func TestAnErrorWithNoIDMatchesNothingAfterProbing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := connect(t, scripted{handle: func(request transport.Outgoing) []byte {
			switch request.Method {
			case schema.MethodDiscover:
				return nil
			case schema.MethodPing:
				return refusalWith("")
			}
			return replyTo(request)
		}})
		_, err := s.Send(t.Context(), schema.MethodPing, nil)
		wantKind(t, err, client.ErrTimeout)
		if faults := mcptest.Faults(t, s.store); faults != "This response has no id, so it matches no request.\n" {
			t.Errorf("got the faults %q", faults)
		}
	})
}
