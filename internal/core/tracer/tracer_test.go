package tracer

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/traceline"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

const (
	request  = `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"n":1.10}}`
	response = `{"jsonrpc":"2.0","id":7,"result":{}}`
)

type fixture struct {
	*Tracer
	t         *testing.T
	pauses    chan dispatch.Pause
	decisions chan dispatch.Decision
}

func start(t *testing.T) *fixture {
	f := &fixture{t: t, pauses: make(chan dispatch.Pause, 1), decisions: make(chan dispatch.Decision)}
	store := mcptest.Must(capture.Create(filepath.Join(t.TempDir(), "capture.jsonl")))
	table := new(dispatch.Table)
	table.Attach(func(ctx context.Context, pause dispatch.Pause) dispatch.Decision {
		f.pauses <- pause
		select {
		case decision := <-f.decisions:
			return decision
		case <-ctx.Done():
			return dispatch.Decision{}
		}
	})
	f.Tracer = mcptest.Must(Start(table, store))
	t.Cleanup(func() {
		f.Close()
		_ = store.Close()
	})
	return f
}

// sendRequest records a request as a client would, and returns its exchange.
func (f *fixture) sendRequest(id, method string) int64 {
	seq := f.store.Append(capture.Record{Kind: capture.KindMessage, Exchange: capture.NewExchange})
	f.Sending(dispatch.Sent{ID: jsonrpc.ID(id), Method: method, Exchange: seq, Record: f.store.Append})
	return seq
}

// records closes the tracer, and returns the records of a kind.
func (f *fixture) records(kind capture.Kind) []capture.Record {
	f.Close()
	return mcptest.Records(f.t, f.store, kind)
}

type adapter struct {
	t       *testing.T
	socket  net.Conn
	replies *bufio.Reader
}

func (f *fixture) dial(hello string) *adapter {
	socket := mcptest.Must(net.Dial("tcp", f.socket.Addr().String()))
	f.t.Cleanup(func() { _ = socket.Close() })
	a := &adapter{t: f.t, socket: socket, replies: bufio.NewReader(socket)}
	a.send(hello)
	return a
}

func (f *fixture) attach() *adapter {
	return f.dial(`{"type":"hello","version":1,"secret":"` + f.secret + `","language":"python","sdk":"fastmcp"}`)
}

func (a *adapter) send(lines ...string) {
	for _, line := range lines {
		_, _ = io.WriteString(a.socket, line+"\n") // a closed socket shows in what is read
	}
}

func (a *adapter) ask(line string) traceline.Reply {
	a.t.Helper()
	a.send(line)
	return a.reply()
}

func (a *adapter) reply() traceline.Reply {
	a.t.Helper()
	var reply traceline.Reply
	if err := rawjson.Decode(mcptest.Must(a.replies.ReadBytes('\n')), &reply); err != nil {
		a.t.Fatal(err)
	}
	return reply
}

func (a *adapter) begin(flow int, message string) {
	a.send(fmt.Sprintf(`{"type":"begin","flow":%d,"message":%s}`, flow, message),
		fmt.Sprintf(`{"type":"event","flow":%d,"event":"request"}`, flow))
}

func (a *adapter) enter(flow int, listener string) traceline.Reply {
	a.t.Helper()
	return a.ask(fmt.Sprintf(`{"type":"enter","flow":%d,"listener":{"name":%q,"source":"/s.py:3"}}`, flow, listener))
}

func (a *adapter) close() { _ = a.socket.Close() }

func TestEachOutcomeIsRecordedOnItsExchange(t *testing.T) {
	f := start(t)
	f.sendRequest("6", "tools/call")
	exchange := f.sendRequest("7", "tools/call")
	a := f.attach()
	a.begin(1, request)
	for _, turn := range [][2]string{
		{"respaces", `"message":{ "jsonrpc": "2.0", "id": 7,"method":"tools/call","params":{"n":1.10}}`},
		{"changes", `"message":` + strings.Replace(request, "1.10", "2", 1)},
		{"declines", `"outcome":"skipped"`},
		{"throws", `"error":"ValueError: no","stack":"s.py:4"`},
		{"caches", `"outcome":"answered","message":` + response},
	} {
		mcptest.Equal(t, "the action", a.enter(1, turn[0]).Action, traceline.Continue)
		a.send(`{"type":"leave","flow":1,"durationNs":5,` + turn[1] + `}`)
	}
	a.send(`{"type":"skip","flow":1,"listener":{"name":"last"}}`, `{"type":"end","flow":1}`)
	a.close()

	var got []string
	for _, record := range f.records(capture.KindListener) {
		mcptest.Equal(t, "the exchange", record.Exchange, exchange)
		mcptest.Equal(t, "the language", record.Language, "python")
		got = append(got, fmt.Sprint(record.Listener, ":", record.Outcome, record.Reason, record.Stack))
	}
	mcptest.Equal(t, "the outcomes", strings.Join(got, " "),
		"respaces:unchanged changes:changed declines:skippedno-match throws:faileds.py:4 caches:answered last:skippednot-reached")
	mcptest.Equal(t, "the warnings", len(f.Warnings()), 0)
}

func TestRefusedEditStaysPausedAndTheTimeoutStandsStill(t *testing.T) {
	f := start(t)
	timeouts := make(chan string, 4)
	pauseTimeout := func() func() {
		timeouts <- "paused"
		return func() { timeouts <- "resumed" }
	}
	f.Sending(dispatch.Sent{ID: "7", Method: "tools/call", Exchange: 1, Record: f.store.Append, PauseTimeout: pauseTimeout})
	f.listeners.SetSwitches("look", dispatch.Switches{Breakpoint: true})
	a := f.attach()
	a.begin(1, `{"jsonrpc":"2.0","method":"tools/call"}`)
	paused := a.enter(1, "look")
	mcptest.Equal(t, "the action", paused.Action, traceline.Pause)

	extra := f.dial(`{"type":"hello","version":1,"secret":"` + f.secret + `"}`)
	extra.send(fmt.Sprintf(`{"type":"wait","flow":1,"ticket":%d}`, paused.Ticket))
	mcptest.Contains(t, (<-f.pauses).Message, `"id":7`)
	mcptest.Equal(t, "the timeout", <-timeouts, "paused")
	a.begin(2, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	mcptest.Equal(t, "another flow meanwhile", a.enter(2, "other").Action, traceline.Continue)

	f.decisions <- dispatch.Decision{Message: []byte("{\n\"bad\": true}")}
	mcptest.Equal(t, "the edit", string(extra.reply().Message), `{"bad":true}`)
	mcptest.Equal(t, "the timeout", <-timeouts, "resumed")
	extra.send(fmt.Sprintf(`{"type":"wait","flow":1,"ticket":%d,"refused":"name is missing"}`, paused.Ticket))
	again := <-f.pauses
	mcptest.Contains(t, again.Refused+again.RefusedMessage, "name is missing", `"bad"`)
	f.decisions <- dispatch.Decision{Fail: &jsonrpc.Error{Code: 1, Message: "no"}}
	mcptest.Equal(t, "the action", extra.reply().Action, traceline.Fail)
}

func TestCancelledFlowLeavesTheDebugger(t *testing.T) {
	f := start(t)
	f.listeners.SetSwitches("look", dispatch.Switches{Breakpoint: true})
	a := f.attach()
	a.begin(1, request)
	a.send(fmt.Sprintf(`{"type":"wait","flow":1,"ticket":%d}`, a.enter(1, "look").Ticket))
	<-f.pauses
	mcptest.Equal(t, "the action", a.ask(`{"type":"end","flow":1}`).Action, traceline.Continue)
}

func TestBadLinesAreRecordedAndTheConnectionLives(t *testing.T) {
	f := start(t)
	a := f.attach()
	a.begin(1, request)
	bad := []string{
		`not json`, `{"type":"dance","flow":1}`, `{"type":"leave","flow":1}`, `{"type":"end","flow":9}`,
		`{"type":"event","flow":1,"event":"nothing"}`, `{"type":"begin","flow":1}`, `{"type":"begin","flow":2,"message":[]}`,
		`{"type":"hello","secret":"` + f.secret + `","version":"one"}`,
	}
	a.send(bad...)
	huge := `{"type":"enter","flow":1,"listener":{"name":"a"},"message":{"a":"` + strings.Repeat("x", traceline.MaxLine) + `"}}`
	mcptest.Equal(t, "the reply to a huge line", a.ask(huge).Action, traceline.Continue)
	mcptest.Equal(t, "the reply to a bad enter", a.ask(`{"type":"enter","flow":1}`).Action, traceline.Continue)
	mcptest.Equal(t, "the reply afterwards", a.enter(1, "fine").Action, traceline.Continue)
	a.close()

	refused := f.records(capture.KindAdapter)[2:]
	mcptest.Equal(t, "the refusals", len(refused), len(bad)+2)
	mcptest.Contains(t, refused[len(bad)].Error, "longer than the limit of 64 MB")
	mcptest.NoSecretsUnder(t, filepath.Dir(f.store.Path()), []string{f.secret})
	mcptest.Contains(t, f.records(capture.KindListener)[0].Error, "process ended")
}

func TestOpenFlowsAreBoundedInNumberAndSize(t *testing.T) {
	f := start(t)
	f.sendRequest("7", "tools/call")
	a := f.attach()
	for flow := range maxFlows + 1 {
		a.send(fmt.Sprintf(`{"type":"begin","flow":%d}`, flow+1))
	}
	a.send(`{"type":"event","flow":1,"event":"request"}`)
	a.enter(1, "all read")
	f.retained.Add(maxRetained - 10) // as if other connections held that much
	a.send(`{"type":"leave","flow":1,"message":` + request + `}`)
	a.close()
	refused := f.records(capture.KindAdapter)[2:]
	mcptest.Equal(t, "the refusals", len(refused), 2)
	mcptest.Contains(t, refused[0].Error+refused[1].Error, "10000 flows are open", "limit of 256 MB")
}

func TestStrangersAreHungUpOnAndNotRecorded(t *testing.T) {
	f := start(t)
	for _, hello := range []string{
		`{"type":"hello","version":1,"secret":"guess","language":"php"}`, "GET / HTTP/1.1", strings.Repeat("x", 2*maxHello),
	} {
		if _, err := f.dial(hello).replies.ReadByte(); err == nil {
			t.Errorf("%.20s got an answer", hello)
		}
	}
	mcptest.Equal(t, "the records besides the start", f.store.Len()-1, 0)
	mcptest.Contains(t, f.Warnings()[0], "tracing did not start")
}

func TestConnectionsPastTheLimitAreClosed(t *testing.T) {
	f := start(t)
	var last *adapter
	for range maxConnections {
		last = f.attach()
	}
	if _, err := f.attach().replies.ReadByte(); err == nil {
		t.Error("a connection past the limit got an answer")
	}
	last.begin(1, request)
	mcptest.Equal(t, "the last connection within the limit", last.enter(1, "a").Action, traceline.Continue)
}

func TestProblemsAreWarnedOfOnce(t *testing.T) {
	f := start(t)
	for pid := range 2 {
		f.dial(fmt.Sprintf(`{"type":"hello","version":1,"secret":%q,"language":"php","pid":%d,"problem":"No dispatcher."}`, f.secret, pid)).close()
	}
	mcptest.Eventually(t, "the hello", func() bool { return f.store.Len() > 1 })
	mcptest.Equal(t, "the records besides the start", len(f.records(capture.KindAdapter))-1, 1)
	mcptest.Equal(t, "the warnings", strings.Join(f.Warnings(), ";"), "tracing: No dispatcher")
}

func TestMessagesThatWeDidNotSendAreRebuilt(t *testing.T) {
	f := start(t)
	a := f.attach()
	a.begin(1, request)
	a.begin(2, `{"jsonrpc":"2.0","id":7,"method":"tools/list"}`)
	a.enter(2, "nested")
	a.send(`{"type":"leave","flow":2}`, `{"type":"end","flow":2}`, `{"type":"end","flow":1,"message":`+response+`}`)
	a.close()
	messages := f.records(capture.KindMessage)
	mcptest.Equal(t, "the messages", len(messages), 2)
	mcptest.Equal(t, "the response", string(messages[1].Raw), response)
	mcptest.Equal(t, "its exchange", messages[1].Exchange, messages[0].Seq)
	mcptest.Equal(t, "the nested flow's exchange", f.records(capture.KindListener)[0].Exchange, messages[0].Seq)
}

func TestEnvironmentKeepsTheUsersOwnHooks(t *testing.T) {
	t.Setenv("PYTHONPATH", "inherited")
	f := start(t)
	env := strings.Join(f.Env([]string{"NODE_OPTIONS=--no-warnings", "PHP_INI_SCAN_DIR=/mine"}), "\n")
	separator := string(os.PathListSeparator)
	mcptest.Contains(t, env, "python"+separator+"inherited", "NODE_OPTIONS=--no-warnings --require ", "=/mine"+separator)
	f.Close()
	if _, err := os.Stat(string(f.adapters)); err == nil {
		t.Error("the adapters' folder is still there")
	}
}
