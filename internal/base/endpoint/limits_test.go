package endpoint

import (
	"net/http"
	"strings"
	"testing"
)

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
