package streamable

import (
	"bytes"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

// fixture is an exchange with no network.
type fixture struct {
	*Exchange
	client  *httptest.ResponseRecorder
	records []capture.Record
}

func newFixture(method string, header http.Header) *fixture {
	f := &fixture{client: httptest.NewRecorder()}
	request := httptest.NewRequest(method, "http://127.0.0.1/mcp", nil)
	maps.Copy(request.Header, header)
	f.Exchange = &Exchange{Writer: f.client, Request: request}
	f.Record = func(record capture.Record) { f.records = append(f.records, record) }
	return f
}

func TestRoute(t *testing.T) {
	session := http.Header{mcpheader.Session: {"s1"}}
	for _, c := range []struct {
		method string
		header http.Header
		known  bool
		want   string
	}{
		{"POST", http.Header{"Content-Type": {"application/json; charset=utf-8"}}, false, "post 200"},
		{"POST", http.Header{"Content-Type": {"text/plain"}}, false, " 415"},
		{"GET", session, true, "get 200"},
		{"GET", session, false, " 404"},
		{"GET", nil, false, " 405"},
		{"DELETE", session, true, "delete 204"},
		{"PUT", session, true, " 405"},
	} {
		f := newFixture(c.method, c.header)
		called := ""
		handler := func(name string) func() { return func() { called = name } }
		f.Route(c.known, Handlers{Post: handler("post"), Get: handler("get"), Delete: handler("delete")})
		mcptest.Equal(t, fmt.Sprint(c.method, c.header), fmt.Sprint(called, " ", f.client.Code), c.want)
	}
}

func TestARefusalIsRecordedWithCredentialsMasked(t *testing.T) {
	f := newFixture("POST", http.Header{"Origin": {"https://other.test"}, "Authorization": {"Bearer private-token"}})
	mcptest.Equal(t, "allowed", f.CheckOrigin(), false)
	mcptest.Equal(t, "records", len(f.records), 3)
	mcptest.Equal(t, "token recorded", strings.Contains(fmt.Sprint(f.records[0].HTTP), "private-token"), false)
	mcptest.Equal(t, "status", f.records[1].HTTP.Status, http.StatusForbidden)
	mcptest.Equal(t, "error", f.records[2].Error, `The Origin "https://other.test" is not allowed`)
}

func TestASingleReplyIsPlainJSON(t *testing.T) {
	f := newFixture("POST", nil)
	response := NewResponse(f.Exchange)
	mcptest.Equal(t, "sending", <-response.SendLast([]byte(`{"id": 1}`), http.StatusNotFound), nil)
	mcptest.Equal(t, "started", response.Finish(), true)
	mcptest.Equal(t, "status", f.client.Code, http.StatusNotFound)
	mcptest.Equal(t, "type", MediaType(f.client.Header()), MediaJSON)
	mcptest.Equal(t, "body", f.client.Body.String(), `{"id": 1}`)
}

func TestSeveralMessagesAreAnEventStream(t *testing.T) {
	f := newFixture("POST", nil)
	response := NewResponse(f.Exchange)
	response.Send([]byte("{\n\"a\": 1}"))
	response.SendLast([]byte(`{"id":1}`), http.StatusNotFound)
	response.Finish()
	mcptest.Equal(t, "sending too late", <-response.Send([]byte(`{}`)), net.ErrClosed)
	mcptest.Equal(t, "status", f.client.Code, http.StatusOK)
	mcptest.Equal(t, "type", MediaType(f.client.Header()), MediaEvents)
	const want = "event: message\ndata: {\"a\":1}\n\nevent: message\ndata: {\"id\":1}\n\n"
	mcptest.Equal(t, "body", f.client.Body.String(), want)
	mcptest.Equal(t, "events still queued", response.events.Len(), 0)
}

// stalledClient accepts nothing until resume is closed.
type stalledClient struct {
	*httptest.ResponseRecorder
	resume chan struct{}
}

func (c stalledClient) Write(part []byte) (int, error) {
	<-c.resume
	return len(part), nil
}

func TestAStreamIsClosedWhenItsClientFallsTooFarBehind(t *testing.T) {
	f := newFixture("GET", nil)
	client := stalledClient{f.client, make(chan struct{})}
	f.Writer = client
	response := NewResponse(f.Exchange)
	message := bytes.Repeat([]byte("1"), wire.MaxBacklog/8)
	for range 8 {
		response.Send(message)
	}
	mcptest.Equal(t, "closed within the limit", response.ctx.Err(), nil)
	mcptest.Equal(t, "sending past the limit", <-response.Send(message), net.ErrClosed)
	<-response.Done()
	close(client.resume)
	response.Finish()
	mcptest.Contains(t, f.records[len(f.records)-1].Fault, "128 MiB behind")
}

func TestStatelessStatus(t *testing.T) {
	for reply, want := range map[string]int{
		`{"result":{}}`:             200,
		`{"error":{"code":-32602}}`: 200,
		`{"error":{"code":-32601}}`: 404,
		`{"error":{"code":-32020}}`: 400,
		`{"error":{"code":-32022}}`: 400,
	} {
		mcptest.Equal(t, reply, StatelessStatus(ErrorCode([]byte(reply))), want)
	}
}

func TestSessionsAreLimitedAndExpireOnlyWhenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		expired := make(chan string, 1)
		sessions := Sessions[string]{Limit: 1, IdleTimeout: time.Minute, Expire: func(s string) { expired <- s }}
		release, _ := sessions.Add("id", "first")
		_, added := sessions.Add("other", "second")
		mcptest.Equal(t, "added past the limit", added, false)
		release()

		sessions.Remove("id", "second")
		session, release := sessions.Acquire("id")
		mcptest.Equal(t, "the session", session, "first")
		time.Sleep(time.Hour)
		mcptest.Equal(t, "expired while in use", len(expired), 0)

		release()
		released := time.Now()
		mcptest.Equal(t, "the expired session", <-expired, "first")
		mcptest.Equal(t, "idle time", time.Since(released), time.Minute)
		mcptest.Equal(t, "sessions left", len(sessions.All()), 0)
	})
}
