package endpoint

import (
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"mcploupe/internal/dev/mcptest"
)

func TestUnfinishedHeadersCloseTheConnection(t *testing.T) {
	usual := headerTimeout
	mcptest.Equal(t, "the limit", usual, 10*time.Second)
	headerTimeout = 200 * time.Millisecond
	defer func() { headerTimeout = usual }()
	open := mcptest.Must(Listen("0", http.NotFoundHandler()))
	defer open.Close(0)
	conn := mcptest.Must(new(net.Dialer).DialContext(t.Context(), "tcp", mcptest.Must(url.Parse(open.URL)).Host))
	defer func() { _ = conn.Close() }()
	mcptest.Must(io.WriteString(conn, "GET /mcp HTTP/1.1\r\nHost: localhost\r\n"))
	mcptest.WithinBudget(t, 8<<20, func() {
		reply, _ := io.ReadAll(conn) // ends with a close or a reset
		mcptest.Equal(t, "the reply", string(reply), "")
	})
}

func TestHeadersAreLimited(t *testing.T) {
	open, err := Listen("0", http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	if err != nil {
		t.Fatal(err)
	}
	defer open.Close(0)
	// net/http allows a few KiB beyond the limit.
	for size, want := range map[int]int{63 << 10: http.StatusOK, 72 << 10: http.StatusRequestHeaderFieldsTooLarge} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, open.URL, nil)
		request.Header.Set("Padding", strings.Repeat("x", size))
		response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%d bytes: status %d", size, response.StatusCode)
		}
	}
}
