package transport_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func TestResponseRecordsItsPhases(t *testing.T) {
	const delay = 20 * time.Millisecond
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(delay)
		replyWithJSON(w, r)
	}))
	t.Cleanup(server.Close)
	trusting := server.Client().Transport.(*http.Transport)
	trusting.TLSClientConfig.ServerName = "127.0.0.1"
	trusting.MaxConnsPerHost = 1
	byName := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	peer := dial(t, transport.HTTP{URL: byName, RoundTripper: trusting})
	peer.exchange(ping, schema.Revision20260728)
	peer.exchange(ping, schema.Revision20260728)

	responses := peer.records(capture.KindHTTPResponse)
	first := *responses[0].HTTP.Timing
	if first.DNSNS <= 0 || first.ConnectNS <= 0 || first.TLSNS <= 0 || first.WaitNS < int64(delay/2) {
		t.Errorf("a new connection: got %+v", first)
	}
	reused := *responses[1].HTTP.Timing
	mcptest.Equal(t, "a reused connection", reused, capture.Timing{WaitNS: reused.WaitNS})
}
