package client_test

import (
	"strings"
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

func TestASlowServerThatAcceptsBothErasIsStartedAgain(t *testing.T) {
	for initializeReply, want := range map[string]string{
		`"result":{"protocolVersion":"2025-11-25","capabilities":{}}`: "server/discover initialize server/discover",
		`"error":{"code":-32601,"message":"no"}`:                      "server/discover initialize",
	} {
		synctest.Test(t, func(t *testing.T) {
			s := connect(t, scripted{handle: func(request transport.Outgoing) []byte {
				reply := initializeReply
				delay := 2 * time.Second
				if request.Method == schema.MethodDiscover {
					reply = `"result":{"supportedVersions":["2026-07-28"],"capabilities":{}}`
					delay = 4 * time.Second
				}
				time.Sleep(delay)
				return []byte(`{"jsonrpc":"2.0","id":` + string(request.ID) + `,` + reply + `}`)
			}}, client.WithConnectTimeout(8*time.Second))
			mcptest.Equal(t, "version", s.Server().Revision, "2026-07-28")
			mcptest.Equal(t, "sent", strings.Join(s.sentMethods(), " "), want)
		})
	}
}
