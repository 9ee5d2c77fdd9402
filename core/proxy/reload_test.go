package proxy

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

// scripted is a server that the test plays: each Dial is a process whose lines the test reads and writes.
type scripted struct {
	transport.Stdio
	started chan *scriptedProcess
}

type scriptedProcess struct {
	lineQueue
	peer wire.Peer
}

func (s scripted) Dial(_ context.Context, peer wire.Peer) (wire.Conn, error) {
	p := &scriptedProcess{lineQueue: make(lineQueue, 100), peer: peer}
	s.started <- p
	return p, nil
}

func (p *scriptedProcess) HTTP() bool { return false }
func (p *scriptedProcess) Close()     {}

func (p *scriptedProcess) Send(_ context.Context, message wire.Outgoing) <-chan error {
	p.lineQueue <- string(message.Raw)
	return notSent()
}

func (p *scriptedProcess) say(members string) {
	p.peer.Deliver(p.peer.Link.Read(capture.ToClient, wire.Packet{Raw: []byte(rpc(members)), EOL: "\n"}))
}

// answers expects a request that contains part, and replies.
func (p *scriptedProcess) answers(t *testing.T, part, result string) {
	t.Helper()
	p.say(`"id":` + string(p.gets(t, part).ID) + `,"result":` + result)
}

type lineQueue chan string

// gets expects the next line to contain the parts.
func (q lineQueue) gets(t *testing.T, parts ...string) jsonrpc.Message {
	t.Helper()
	select {
	case line := <-q:
		mcptest.Contains(t, line, parts...)
		return envelope([]byte(line))
	case <-time.After(10 * time.Second):
		t.Fatal("no line came with", parts)
		return jsonrpc.Message{}
	}
}

// reloadRig is a client on a reloader.
type reloadRig struct {
	rig
	lineQueue
	server   scripted
	reloader *reloader
}

func newReloadRig(t *testing.T, configure func(*Tap)) (reloadRig, *scriptedProcess) {
	k := reloadRig{rig: newRig(t), lineQueue: make(lineQueue, 100), server: scripted{started: make(chan *scriptedProcess, 10)}}
	configure(k.Tap)
	deliver := func(frame wire.Frame) { k.lineQueue <- string(frame.Packet.Raw) }
	k.reloader = k.newConversation().newReloader(k.server, wire.Peer{Deliver: deliver})
	mcptest.Equal(t, "opening", k.reloader.open(), nil)
	t.Cleanup(k.reloader.Close)
	return k, <-k.server.started
}

func watched(tap *Tap) { tap.config.Watched = true }

func (k reloadRig) say(members string) {
	k.reloader.Send(k.ctx, wire.Outgoing{Message: wire.Message{Message: jsonrpc.Message{Raw: []byte(rpc(members))}}})
}

func (k reloadRig) call(p *scriptedProcess, method, params, result string) {
	k.say(`"id":"` + method + `","method":"` + method + `","params":` + params)
	p.answers(k.t, method, result)
	k.gets(k.t, `"result"`)
}

func (k reloadRig) restart() *scriptedProcess {
	mcptest.Equal(k.t, "restarting", k.Restart("a test"), nil)
	return <-k.server.started
}

func TestRestartRepeatsTheSessionAndAnnouncesOnlyWhatDiffers(t *testing.T) {
	k, old := newReloadRig(t, func(*Tap) {})
	k.call(old, "initialize", `{"clientInfo":{"name":"mine"}}`, `{"capabilities":{"tools":{},"prompts":{}}}`)
	k.say(`"method":"notifications/initialized"`)
	old.gets(t, "initialized")
	k.call(old, "logging/setLevel", `{"level":"info"}`, `{}`)
	k.call(old, "logging/setLevel", `{"level":"debug"}`, `{}`)
	k.call(old, "resources/subscribe", `{"uri":"a"}`, `{}`)
	k.call(old, "resources/subscribe", `{"uri":"b"}`, `{}`)
	k.call(old, "resources/unsubscribe", `{"uri":"a"}`, `{}`)
	k.call(old, "tools/list", `{}`, `{"tools":[1],"nextCursor":"x"}`)
	k.call(old, "tools/list", `{"cursor":"x"}`, `{"tools":[2]}`)
	k.call(old, "prompts/list", `{}`, `{"prompts":[1],"nextCursor":"x"}`)
	k.call(old, "prompts/list", `{"cursor":"x"}`, `{"prompts":[2]}`)
	k.say(`"id":1,"method":"tools/call"`)

	next := k.restart()
	k.gets(t, `"id":1`, "was not repeated")
	old.say(`"id":1,"result":{}`)
	for id := 2; id <= 4; id++ {
		k.say(fmt.Sprintf(`"id":%d,"method":"tools/call"`, id))
	}
	k.say(`"method":"notifications/cancelled","params":{"requestId":3}`)
	next.answers(t, `"mine"`, `{"capabilities":{"tools":{},"prompts":{},"completions":{}}}`)
	next.gets(t, "initialized")
	next.answers(t, `"debug"`, `{}`)
	next.answers(t, `"uri":"b"`, `{}`)
	next.say(`"method":"notifications/prompts/list_changed"`)
	for range 2 {
		next.answers(t, "tools/list", `{"tools":[1],"nextCursor":"y"}`)
		next.answers(t, `"cursor":"y"`, `{"tools":[3]}`)
		next.answers(t, "prompts/list", `{"prompts":[1,2]}`)
	}
	k.gets(t, schema.NotifyToolsChanged)
	next.answers(t, `"id":2`, `{}`)
	next.answers(t, `"id":4`, `{}`)
	k.gets(t, `"id":2`)
	k.gets(t, `"id":4`)
	mcptest.Contains(t, k.notes(), "now declares completions", "Its tools changed", "its process was being stopped")
}

func TestRestartKeepsTheRequestsOfProcessesApart(t *testing.T) {
	k, old := newReloadRig(t, watched)
	k.call(old, "initialize", `{}`, `{"capabilities":{}}`)
	old.say(`"id":0,"method":"roots/list"`)
	k.gets(t, `"id":0`)
	next := k.restart()
	k.gets(t, schema.NotifyCancelled, `"requestId":0`)
	next.gets(t, "initialize")
	next.say(`"id":0,"method":"roots/list"`)
	alias := string(k.gets(t, "mcploupe-").ID)
	k.say(`"id":0,"result":"late"`)
	k.say(`"id":` + alias + `,"result":"new"`)
	next.gets(t, `"id":0`, `"new"`)
	next.say(`"method":"notifications/cancelled","params":{"requestId":0}`)
	k.gets(t, alias)
}

const (
	statelessParams = `"_meta":{"` + schema.MetaRevision + `":"2026-07-28"}`
	acknowledgment  = `"method":"` + schema.NotifyAcknowledged + `","params":{"notifications":{},`
)

func onSubscription(id jsonrpc.ID) string {
	return `"_meta":{"` + schema.MetaSubscriptionID + `":` + string(id) + `}`
}

func TestRestartKeepsASubscriptionOfTheStatelessEra(t *testing.T) {
	const declared = `{"capabilities":{"tools":{}}}`
	k, old := newReloadRig(t, watched)
	k.say(`"id":1,"method":"server/discover","params":{` + statelessParams + `}`)
	old.answers(t, "discover", declared)
	k.gets(t, `"tools":{"listChanged":true}`)
	k.say(`"id":2,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` + statelessParams + `}`)
	old.gets(t, "listen")
	old.say(acknowledgment + onSubscription("2") + `}`)
	old.say(`"id":2,"result":{}`) // a server with nothing to announce may end it at once
	k.gets(t, `"toolsListChanged":true`)
	old.answers(t, "tools/list", `{"tools":[1]}`)
	mcptest.Eventually(t, "the first lists", func() bool {
		k.reloader.mu.Lock()
		defer k.reloader.mu.Unlock()
		return len(k.reloader.state.lists) > 0
	})

	next := k.restart()
	next.answers(t, "2026-07-28", declared)
	own := next.gets(t, "listen", "mcploupe-").ID
	next.say(acknowledgment + onSubscription(own) + `}`)
	next.answers(t, "2026-07-28", `{"tools":[1,2]}`)
	k.gets(t, schema.NotifyToolsChanged, onSubscription("2"))
	next.say(`"method":"notifications/resources/updated","params":{` + onSubscription(own) + `}`)
	k.gets(t, "updated", onSubscription("2"))
	k.say(`"method":"notifications/cancelled","params":{"requestId":2}`)
	next.gets(t, `"requestId":`+string(own))
}

func TestFailuresAreExplainedUntilTheNextRestart(t *testing.T) {
	k, old := newReloadRig(t, func(tap *Tap) {
		watched(tap)
		tap.config.Secrets = secret.NewSet([]string{"very-secret-key"})
		tap.startTimeout = 300 * time.Millisecond
	})
	k.call(old, "initialize", `{}`, `{"capabilities":{}}`)
	k.say(`"id":1,"method":"tools/call"`)
	old.peer.Link.Record(capture.Record{Kind: capture.KindStderr, Raw: []byte("KeyError: very-secret-key")})
	old.peer.Ended(&wire.ExitError{Status: new(3)})
	k.gets(t, `"id":1`, "crashed", "status 3", "KeyError: [masked]")
	k.say(`"id":2,"method":"ping"`)
	k.gets(t, `"id":2`, "KeyError")

	k.restart().peer.Link.Record(capture.Record{Kind: capture.KindStderr, Raw: []byte("waiting for the database")})
	k.say(`"id":3,"method":"ping"`)
	k.gets(t, `"id":3`, "did not answer within", "waiting for the database")

	k.startTimeout = time.Minute
	k.restart().gets(t, "initialize")
	k.say(`"id":4,"method":"ping"`)
	newest := k.restart()
	newest.answers(t, "initialize", `{"capabilities":{}}`)
	newest.gets(t, `"id":4`)
}

func TestWhatWaitsForARestartIsBounded(t *testing.T) {
	k, old := newReloadRig(t, func(tap *Tap) { tap.holdTimeout = time.Millisecond })
	k.call(old, "initialize", `{}`, `{}`)
	k.restart()
	k.say(`"id":1,"method":"ping"`)
	k.gets(t, `"id":1`, "still restarting")
	k.holdTimeout = time.Hour
	for range maxInFlight {
		k.say(`"method":"n"`)
	}
	k.say(`"id":2,"method":"ping"`)
	k.gets(t, `"id":2`, "too many messages")
}

func TestWhatIsKeptForARestartIsBounded(t *testing.T) {
	state := newSessionState()
	for id := range int64(maxKept + 1) {
		state.keep(jsonrpc.Message{ID: jsonrpc.NumberID(id)})
	}
	mcptest.Equal(t, "the kept requests", len(state.kept), maxKept)
	state = newSessionState()
	state.keep(jsonrpc.Message{Raw: make([]byte, maxKeptBytes+1)})
	mcptest.Equal(t, "overflowed", state.overflowed, true)
}

func TestAnEndlessListIsComparedUpToALimit(t *testing.T) {
	k, old := newReloadRig(t, func(*Tap) {})
	k.call(old, "initialize", `{}`, `{}`)
	next := k.restart()
	k.say(`"id":1,"method":"ping"`)
	next.answers(t, "initialize", `{"capabilities":{"tools":{}}}`)
	for range maxPages {
		next.answers(t, "tools/list", `{"nextCursor":"again"}`)
	}
	next.gets(t, "ping")
}

func TestEveryCallGetsOneReplyAcrossRestarts(t *testing.T) {
	for _, listeners := range [][]string{nil, idle} {
		const calls = 600
		r := newRig(t, listeners...)
		to, from := r.overStdio(selfAs("half"))
		k := talk{r, to, bufio.NewReader(from)}
		window := make(chan struct{}, 20)
		go func() {
			for id := range calls {
				window <- struct{}{}
				k.say(rpc(fmt.Sprintf(`"id":%d,"method":"ping"`, id)))
			}
		}()
		replied := map[jsonrpc.ID]bool{}
		for count := range calls {
			replied[envelope(mcptest.Must(k.from.ReadBytes('\n'))).ID] = true
			<-window
			if count%200 == 100 {
				mcptest.Equal(t, "restarting", r.Restart("a test"), nil)
			}
		}
		mcptest.Equal(t, "the calls that had a reply", len(replied), calls)
	}
}

func TestRestartTakesOverATransparentRelay(t *testing.T) {
	for name, test := range map[string]struct {
		listeners []string
		status    int
	}{"crash": {nil, 7}, "signal": {idle, 128 + int(syscall.SIGTERM)}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, test.listeners...)
			pids := filepath.Join(t.TempDir(), "pids")
			server := selfAs("half", pids)
			input, toTap := io.Pipe()
			fromTap, output := io.Pipe()
			defer func() { _, _ = toTap.Close(), fromTap.Close() }()
			signals := make(chan os.Signal, 1)
			status := make(chan int, 1)
			go func() { status <- mcptest.Must(r.Relay(t.Context(), server, input, output, signals)) }()
			k := talk{r, toTap, bufio.NewReader(fromTap)}
			line := func() string { return mcptest.Must(k.from.ReadString('\n')) }
			k.say(rpc(`"id":1,"method":"initialize","params":{}`))
			mcptest.Contains(t, line(), `"id":1`)
			k.say(rpc(`"id":2,"method":"half"`))
			mcptest.Contains(t, line(), "roots/list")
			if test.listeners == nil {
				mcptest.Must(k.from.Peek(1))
			}

			mcptest.Equal(t, "restarting", r.Restart("a test"), nil)
			if test.listeners == nil {
				k.hears(`{"half`)
			}
			mcptest.Contains(t, line()+line(), `"id":2`, "was not repeated", `"requestId":"q"`)
			k.say(rpc(`"id":3,"method":"ping"`))
			mcptest.Contains(t, line(), `"id":3,"result"`)
			k.say(rpc(`"id":4,"method":"ping","params":` + string(rawjson.Quote(strings.Repeat("x", 1<<20)))))
			mcptest.Contains(t, line(), `"id":4`, "--max-message")

			if name == "crash" {
				k.say(rpc(`"method":"crash"`))
			} else {
				signals <- syscall.SIGTERM
			}
			mcptest.Equal(t, "the status", <-status, test.status)
			started := strings.Fields(string(mcptest.Must(os.ReadFile(pids))))
			mcptest.Equal(t, "the processes and their children", len(started), 4)
			for _, pid := range started {
				mcptest.Eventually(t, pid+" to end", func() bool { return !mcptest.Running(mcptest.Must(strconv.Atoi(pid))) })
			}
		})
	}
}
