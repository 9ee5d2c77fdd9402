package client_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

// workerPool is an HTTP server whose workers each take one request at a time.
type workerPool struct {
	workers int
	modern  bool
	// keepAlive is set if a proxy is in front of the server.
	keepAlive bool
	// buffered holds back what is written to a subscription's stream.
	buffered bool
}

func (p workerPool) serve(t *testing.T) transport.HTTP {
	busy := make(chan struct{}, p.workers)
	return mcptest.HTTP(t, mcptest.Behaviour{Modern: p.modern}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
		select {
		case busy <- struct{}{}:
		case <-r.Context().Done():
			return true
		}
		go func() {
			<-r.Context().Done() // the handler has returned, or the client has left
			<-busy
		}()
		if !p.keepAlive {
			w.Header().Set("Connection", "close")
		}
		silent := r.Method == http.MethodGet || p.buffered && message.Method == schema.MethodListen
		if silent {
			mcptest.Stream(w, "")
			<-r.Context().Done()
		}
		return silent
	})
}

func (s subject) notes() string {
	var notes strings.Builder
	for _, record := range mcptest.Records(s.t, s.store, capture.KindNote) {
		notes.WriteString(record.Note)
	}
	return notes.String()
}

func wantWorkersHint(t *testing.T, failure *client.Error) {
	t.Helper()
	if !strings.Contains(failure.Hint, "PHP_CLI_SERVER_WORKERS") {
		t.Errorf("%v has the hint %q", failure, failure.Hint)
	}
}

func TestListsAreNotWatchedOnAServerWithoutKeepAlive(t *testing.T) {
	s := connect(t, workerPool{workers: 1, modern: true, buffered: true}.serve(t))
	if err := s.WatchLists(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.text("echo", `{}`)
	if slices.Contains(s.sentMethods(), schema.MethodListen) || !strings.Contains(s.notes(), "Not subscribed") {
		t.Errorf("sent %v, and noted %q", s.sentMethods(), s.notes())
	}
}

func TestAStreamIsClosedOnlyIfItBlocksTheServer(t *testing.T) {
	watch := func(s subject) error { return s.WatchLists(s.t.Context()) }
	subscribe := func(s subject) error { return s.Subscribe(s.t.Context(), "test://note") }
	cases := map[string]struct {
		pool workerPool
		open func(subject) error
	}{
		"lists, behind a proxy": {workerPool{modern: true, keepAlive: true}, watch},
		"resource":              {workerPool{modern: true}, subscribe},
		"GET":                   {workerPool{}, nil},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, workers := range []int{1, 2} {
				c.pool.workers = workers
				s := connect(t, c.pool.serve(t))
				if c.open != nil {
					err := c.open(s)
					if workers == 1 {
						wantWorkersHint(t, wantKind(t, err, client.ErrRequest))
					} else if err != nil {
						t.Error(err)
					}
				}
				s.text("echo", `{}`)
				if closed := s.notes() != ""; closed != (workers == 1) {
					t.Errorf("with %d workers, noted %q", workers, s.notes())
				}
			}
		})
	}
}

func TestABlockingSubscriptionFailsEvenIfItIsNeverAcknowledged(t *testing.T) {
	t.Parallel()
	s := connect(t, workerPool{workers: 1, modern: true, buffered: true}.serve(t))
	wantWorkersHint(t, wantKind(t, s.Subscribe(t.Context(), "test://note"), client.ErrRequest))
}

func TestElicitationNeedsASecondWorker(t *testing.T) {
	t.Parallel()
	single := connect(t, workerPool{workers: 1}.serve(t), answering(acceptGrace))
	wantWorkersHint(t, single.fails(client.ErrRequest, "ask", `{}`))

	several := connect(t, workerPool{workers: 3}.serve(t), answering(acceptGrace))
	if text := several.text("ask", `{}`); !strings.Contains(text, "Grace") {
		t.Errorf("got %s", text)
	}
}
