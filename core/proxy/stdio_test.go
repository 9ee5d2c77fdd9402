package proxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mcploupe/core/capture"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

// pieces hands out one piece for each read.
type pieces [][]byte

func (p *pieces) Read(buffer []byte) (int, error) {
	if len(*p) == 0 {
		return 0, io.EOF
	}
	count := copy(buffer, (*p)[0])
	*p = (*p)[1:]
	return count, nil
}

func TestAnyBytesInAnyPiecesArriveUnchanged(t *testing.T) {
	tee := mcptest.Shell(t, "exec tee /dev/stderr")
	part := rapid.OneOf(rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 90), func(raw []byte) string { return string(raw) }), rapid.SampledFrom([]string{
		"\n", "\r\n", "\r", "\xff\n", strings.Repeat("long ", 40), " " + rpc(`"id": 1, "method":"a","params":{"n":1.10}`) + " \r\n", rpc(`"id":1,"result":{"b":"\u0041"}`) + "\n",
		rpc(`"id":1,"error":{"code":1, "message":"m","more":1}`) + "\n", rpc(`"method":"notifications/tools/list_changed"`), "[ " + rpc(`"id":1,"method":"a"`) + ", 7]\n",
	}))
	for name, listeners := range map[string][]string{"no listener": nil, "idle listeners": idle} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			sent := []byte(strings.Join(rapid.SliceOfN(part, 0, 30).Draw(t, "parts"), ""))
			var input pieces
			for rest := sent; len(rest) > 0; {
				size := rapid.IntRange(1, min(len(rest), 300)).Draw(t, "size")
				input, rest = append(input, rest[:size]), rest[size:]
			}
			var output, stderr bytes.Buffer
			tap := New(Config{Listeners: new(dispatch.Table), MaxMessage: 100, Stderr: &stderr})
			defer tap.Close()
			install(tap.config.Listeners, listeners...)
			mcptest.Must(tap.Relay(context.Background(), tee, &input, &output, nil))
			if !bytes.Equal(output.Bytes(), sent) || !bytes.Equal(stderr.Bytes(), sent) {
				t.Fatalf("sent %q, and got %q and on stderr %q", sent, output.Bytes(), stderr.Bytes())
			}
		}))
	}
}

func TestListenersChangeAndRefuse(t *testing.T) {
	k := newTalk(t, `{"name":"up","on":"request","when":"$method == \"a\"","set":".id = 9 | .method = \"b\""}`,
		`{"name":"no","on":"request","when":"$method == \"c\"","fail":{"code":4001,"message":"no"}}`, `{"name":"mark","on":"response","set":".result.by = $request.method"}`)
	k.say(rpc(`"id":1,"method":"a"`))
	k.hears(rpc(`"id":1,"method":"b"`))
	k.say(rpc(`"id":1,"result":{"n":1.10}`))
	k.hears(rpc(`"id":1,"result":{"n":1.10,"by":"b"}`))
	k.say(rpc(`"id":2,"method":"c"`))
	k.hears(rpc(`"id":2,"error":{"code":4001,"message":"no"}`))
	k.say(rpc(`"method":"notifications/prompts/list_changed"`))
	k.hears(rpc(`"method":"notifications/prompts/list_changed"`))
	mcptest.Equal(t, "the trace", k.steps(), "request up:changed no:skipped handler response mark:changed request up:skipped no:failed error notification prompts-changed")
}

func TestABatchGetsOneReplyForEachRequest(t *testing.T) {
	k := newTalk(t, `{"name":"no","on":"request","when":".id == 2","fail":{"code":1,"message":"no"}}`)
	k.say("[" + rpc(`"id":1,"method":"a"`) + "," + rpc(`"id":2,"method":"a"`) + "]")
	k.hears("[" + rpc(`"id":1,"method":"a"`) + "]")
	k.say("[" + rpc(`"id":1,"result":{}`) + "]")
	k.hears("[" + rpc(`"id":2,"error":{"code":1,"message":"no"}`) + "," + rpc(`"id":1,"result":{}`) + "]")
}

func TestOnlyAPausedMessageIsOvertakenAndCancellingDropsIt(t *testing.T) {
	k := newTalk(t, `{"name":"look","on":"request","when":"$method == \"paused\"","break":true}`)
	release := make(chan struct{})
	k.config.Listeners.Attach(func(ctx context.Context, _ dispatch.Pause) (decision dispatch.Decision) {
		select {
		case <-release:
		case <-ctx.Done():
		}
		return decision
	})
	kept, free, cancel := rpc(`"id":1,"method":"paused"`), rpc(`"id":3,"method":"free"`), rpc(`"method":"notifications/cancelled","params":{"requestId":2}`)
	k.say(kept, rpc(`"id":2,"method":"paused"`), free, "noise", cancel)
	k.hears(free, "noise", cancel)
	close(release)
	k.hears(kept)
	k.say("last")
	k.hears("last")
}

func TestAListenerThatComesLateKnowsTheSession(t *testing.T) {
	k := newTalk(t)
	for _, line := range []string{rpc(`"id":1,"method":"initialize","params":{"clientInfo":{"name":"me"}}`), rpc(`"id":1,"result":{"protocolVersion":"2025-06-18"}`)} {
		k.say(line)
		k.hears(line)
	}
	mcptest.Eventually(t, "the records", func() bool { return len(mcptest.Messages(t, k.store, capture.ToClient)) == 2 })
	install(k.config.Listeners, `{"name":"who","on":"request","set":".method = $session.clientInfo.name + $session.revision"}`)
	k.say(rpc(`"id":2,"method":"a"`))
	k.hears(rpc(`"id":2,"method":"me2025-06-18"`))
}

func TestABacklogPastItsLimitBecomesAGap(t *testing.T) {
	r := newRig(t)
	note := func(time.Time) { r.store.Append(capture.Record{Kind: capture.KindNote}) }
	r.recorder.now(func() {
		for range 4 {
			r.recorder.later(maxBacklog, note)
		}
	})
	r.recorder.flush()
	records := mcptest.Records(t, r.store, "")
	mcptest.Equal(t, "the records", fmt.Sprintln(len(records), records[0].Kind, records[1].Kind, records[1].Lost), "2 note gap 3\n")
}
