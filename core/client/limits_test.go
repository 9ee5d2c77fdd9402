package client_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/dev/mcptest"
)

func TestAnEndlessListStops(t *testing.T) {
	for says, members := range map[string]string{
		"100000 entries": `"prompts":[` + strings.Repeat("0,", 100_000) + `0]`,
		"128 MB":         `"prompts":[],"pad":"` + strings.Repeat("p", 8<<20) + `"`,
	} {
		page := `{"jsonrpc":"2.0","id":$ID,"result":{"nextCursor":"$ID",` + members + `}}`
		respond := mcptest.Respond(schema.MethodListPrompts, 200, page, "Content-Type", "application/json")
		s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, respond), client.WithCapture(nil))
		mcptest.WithinBudget(t, 400<<20, func() {
			mcptest.Contains(t, mcptest.Must(s.ListPrompts(t.Context())).Fault, says)
		})
	}
}

func TestTheWarningsOfAListAreLimited(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{Replies: map[string]string{
		schema.MethodListPrompts: `"result":{"prompts":[` + strings.Repeat("0,", 99) + `0]}`,
	}}))
	mcptest.WithinBudget(t, 16<<20, func() {
		mcptest.Equal(t, "entries", len(mcptest.Must(s.ListPrompts(t.Context())).Entries), 100)
	})
	mcptest.Equal(t, "warnings", strings.Count(mcptest.Faults(t, s.store), " of prompts ("), 20)
}

func TestEndlessPagesStop(t *testing.T) {
	s := onFirstRequest(t, `id=2; while true; do
		echo '{"jsonrpc":"2.0","id":'$id',"result":{"prompts":[],"nextCursor":"'$id'"}}'
		id=$((id+1)); read line || exit
	done`, client.WithCapture(nil))
	mcptest.WithinBudget(t, 50<<20, func() {
		mcptest.Contains(t, mcptest.Must(s.ListPrompts(t.Context())).Fault, "10000 pages")
	})
}

func TestEndlessRoundsOfInputStop(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{Modern: true, Replies: map[string]string{
		schema.MethodCallTool: `"result":{"resultType":"input_required","requestState":"again"}`,
	}}))
	mcptest.WithinBudget(t, 50<<20, func() {
		_, err := s.CallTool(t.Context(), "echo", nil)
		mcptest.Contains(t, fmt.Sprint(err), "100 times")
	})
}

func TestOpenRequestsFromAServerAreLimited(t *testing.T) {
	var lines []string
	for id := range 257 {
		lines = append(lines, fmt.Sprintf(`{"jsonrpc":"2.0","id":"r%d","method":"roots/list"}`, id))
	}
	never := client.WithRoots(func(ctx context.Context) ([]schema.Root, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	})
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}), never)
	s.text("write", string(mcptest.WriteLines(append(lines, done)...)))
	mcptest.Eventually(t, "the refusal", func() bool {
		sent := mcptest.Messages(t, s.store, capture.ToServer)
		last := sent[len(sent)-1]
		return last.ID == `"r256"` && last.Error != nil
	})
}

func TestLongStderrAndErrorBodiesAreCut(t *testing.T) {
	long := strings.Repeat("x", 2<<20)
	overHTTP := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, mcptest.Respond(schema.MethodCallTool, 500, long)))
	_ = overHTTP.fails(client.ErrRequest, "echo", `{}`)
	overStdio := onFirstRequest(t, "head -c 2000000 /dev/zero >&2; exit 1")
	_ = overStdio.fails(client.ErrRequest, "echo", `{}`)
	for kind, s := range map[capture.Kind]subject{capture.KindHTTPBody: overHTTP, capture.KindStderr: overStdio} {
		record := mcptest.Records(t, s.store, kind)[0]
		mcptest.Equal(t, "cut at the limit", record.Truncated && len(record.Raw) == 1<<20, true)
	}
}

func TestTheGETStreamIsGivenUp(t *testing.T) {
	var gets atomic.Int64
	s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, _ jsonrpc.Message) bool {
		if r.Method != http.MethodGet {
			return false
		}
		if gets.Add(1) == 1 {
			mcptest.Stream(w, "retry: 1\n\n")
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
		return true
	}))
	mcptest.Eventually(t, "the note", func() bool { return strings.Contains(notes(t, s.store), "Gave up reopening") })
	mcptest.Equal(t, "attempts", gets.Load(), 2)
}
