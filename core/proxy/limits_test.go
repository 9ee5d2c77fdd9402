package proxy

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/transport"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

// puppet stands in for a server's process. It answers initialize, and the test speaks for it after that.
type puppet struct {
	peer wire.Peer
	// refusal is the result of sending it anything else.
	refusal error
}

func (p *puppet) String() string  { return "puppet" }
func (p *puppet) Validate() error { return nil }
func (p *puppet) HTTP() bool      { return false }
func (p *puppet) Close()          {}

func (p *puppet) Dial(_ context.Context, peer wire.Peer) (wire.Conn, error) {
	p.peer = peer
	return p, nil
}

func (p *puppet) Send(_ context.Context, message wire.Outgoing) <-chan error {
	if strings.Contains(string(message.Raw), "initialize") {
		p.say(rpc(`"id":1,"result":{"protocolVersion":"2025-11-25"}`))
	}
	done := make(chan error, 1)
	done <- p.refusal
	return done
}

func (p *puppet) say(line string) {
	p.peer.Deliver(p.peer.Link.Observe(capture.ToClient, wire.Packet{Raw: []byte(line)}))
}

func logLine(size int) string {
	return rpc(`"method":"notifications/message","params":{"data":"` + strings.Repeat("x", size) + `"}`)
}

func requestIn(session, method, body string) *http.Request {
	request := httptest.NewRequest(method, "http://127.0.0.1"+mcpPath, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Mcp-Session-Id", session)
	return request
}

func startSession(handler http.Handler) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, requestIn("", http.MethodPost, rpc(`"id":1,"method":"initialize"`)))
	return response
}

func (r rig) notes() string {
	r.recorder.flush()
	var notes strings.Builder
	for _, record := range mcptest.Records(r.t, r.store, capture.KindNote) {
		notes.WriteString(record.Note + record.Fault + "\n")
	}
	return notes.String()
}

// stalledClient takes no event, so writing one lasts until the deadline.
type stalledClient struct {
	*httptest.ResponseRecorder
	deadline time.Time
}

func (c *stalledClient) SetWriteDeadline(deadline time.Time) error {
	c.deadline = deadline
	return nil
}

func (c *stalledClient) Write(part []byte) (int, error) {
	if len(part) == 0 {
		return 0, nil
	}
	time.Sleep(time.Until(c.deadline))
	return 0, os.ErrDeadlineExceeded
}

func TestAClientThatNeverReadsSlowsItsServerAndIsCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		server := new(puppet)
		handler := r.Handler(server)
		session := startSession(handler).Header().Get("Mcp-Session-Id")
		var said atomic.Int32
		go func() {
			time.Sleep(time.Second)
			for range 20 {
				server.say(logLine(1_000_000))
				said.Add(1)
			}
		}()
		time.AfterFunc(20*time.Second, func() { mcptest.Equal(t, "megabytes taken from the server", said.Load(), 16) })

		began := time.Now()
		handler.ServeHTTP(&stalledClient{ResponseRecorder: httptest.NewRecorder()}, requestIn(session, http.MethodGet, ""))
		mcptest.Equal(t, "the life of the stream", time.Since(began), 31*time.Second)
		synctest.Wait()
		mcptest.Equal(t, "megabytes taken in the end", said.Load(), 20)
		mcptest.Contains(t, r.notes(), "did not read it within 30s")
	})
}

func TestMessagesThatWaitForAStreamAreLimited(t *testing.T) {
	for size, kept := range map[int]int{1: maxUnclaimed, 1_000_000: 17} {
		r := newRig(t)
		server := new(puppet)
		handler := r.Handler(server)
		session := startSession(handler).Header().Get("Mcp-Session-Id")
		mcptest.WithinBudget(t, 64<<20, func() {
			for range kept + 2 {
				server.say(logLine(size))
			}
		})
		mcptest.Equal(t, "notes", strings.Count(r.notes(), "no client had a stream open"), 2)

		gone, leave := context.WithCancel(t.Context())
		leave()
		stream := httptest.NewRecorder()
		handler.ServeHTTP(stream, requestIn(session, http.MethodGet, "").WithContext(gone))
		mcptest.Equal(t, "events", strings.Count(stream.Body.String(), "event: message"), kept)
	}
}

func TestProcessesAreLimited(t *testing.T) {
	handler := newRig(t).Handler(new(puppet))
	for range maxProcesses {
		mcptest.Equal(t, "status within the limit", startSession(handler).Code, http.StatusOK)
	}
	mcptest.Contains(t, startSession(handler).Body.String(), "the limit of 64 server processes")
}

func TestTheSessionOfAServerThatNeverReadsEnds(t *testing.T) {
	server := new(puppet)
	handler := newRig(t).Handler(server)
	session := startSession(handler).Header().Get("Mcp-Session-Id")
	server.refusal = wire.ErrBacklog
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, requestIn(session, http.MethodPost, rpc(`"id":2,"method":"ping"`)))
	mcptest.Contains(t, response.Body.String(), "the server does not read its stdin: 128 MiB")
}

func TestMessagesInFlightMakeTheirSourceWait(t *testing.T) {
	for size, limit := range map[int]int32{1: maxInFlight, maxInFlightBytes / 4: 4} {
		synctest.Test(t, func(t *testing.T) {
			var messages inFlight
			var paused atomic.Int32
			resume := make(chan struct{})
			go func() {
				for range limit + 1 {
					messages.inOrder(size, func(yield func()) {
						paused.Add(1)
						yield()
						<-resume
					})
				}
			}()
			synctest.Wait()
			mcptest.Equal(t, "paused at the limit", paused.Load(), limit)
			close(resume)
			synctest.Wait()
			mcptest.Equal(t, "started in the end", paused.Load(), limit+1)
		})
	}
}

func TestOpenRequestsAreLimitedWhileThereAreListeners(t *testing.T) {
	tap := New(Config{MaxMessage: 1 << 20, Stderr: io.Discard})
	defer tap.Close()
	install(tap.config.Listeners, idle[3])
	c := tap.newConversation()
	ask := func(id int) []byte {
		request := wire.Packet{Raw: []byte(rpc(fmt.Sprintf(`"id":%d,"method":"ping"`, id)))}
		return c.fromClient(t.Context(), request, nil, noYield).answer
	}
	mcptest.WithinBudget(t, 64<<20, func() {
		for id := range maxCalls {
			mcptest.Equal(t, "the tap's own answer", string(ask(id)), "")
		}
		mcptest.Contains(t, string(ask(maxCalls)), "10000 earlier requests are still open")
	})
}

func TestAReverseProxyTracksALimitedNumberOfSessions(t *testing.T) {
	r := newRig(t)
	server := mcptest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusAccepted)
	}))
	proxy := newReverse(r.Tap, transport.HTTP{URL: server.URL})
	for id := range maxSessions + 1 {
		proxy.keep(fmt.Sprint(id), r.newConversation())
	}
	mcptest.Equal(t, "sessions", len(proxy.sessions), maxSessions)
	untracked := postTo(t, r.overHTTP(server), logLine(1), http.Header{"Mcp-Session-Id": {"untracked"}})
	mcptest.Equal(t, "status in a session that is not tracked", untracked.StatusCode, http.StatusAccepted)
}

func TestKnownToolsAreLimited(t *testing.T) {
	tap := newRig(t).Tap
	for i := range maxMirroredTools + 1 {
		tap.learnTools(fmt.Appendf(nil, `{"tools":[{"name":"%d","inputSchema":{}}]}`, i))
	}
	mcptest.Equal(t, "known tools", len(tap.mirrored), maxMirroredTools)
}
