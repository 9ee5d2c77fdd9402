package cli

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestLoadPrintsItsFiguresAsJSON(t *testing.T) {
	got := against(t, modern, "load", "echo", "--arg", "count=5", "--calls", "40", "--concurrency", "4",
		"--max-p95", "1m", "--max-errors", "0", "--json")
	mcptest.Equal(t, "status", got.status, 0)
	mcptest.Contains(t, got.stdout, `{"calls":40,"errors":0,"perSecond":`, `"p50Ns":`, `"p95Ns":`, `"p99Ns":`, `"maxNs":`)
}

func TestLoadGates(t *testing.T) {
	failing := against(t, old, "load", "fail", "--calls", "3", "--max-errors", "2")
	mcptest.Equal(t, "status past --max-errors", failing.status, 1)
	mcptest.Contains(t, failing.stdout, "3 × tool error: no such customer", "FAIL 3 errors, and the limit is 2")

	slow := against(t, old, "load", "echo", "--calls", "3", "--max-p95", "1ns", "--json")
	mcptest.Equal(t, "status past --max-p95", slow.status, 1)
	mcptest.Contains(t, slow.stderr, "FAIL p95 is")
}

func TestLoadEndsWhenTheServerDies(t *testing.T) {
	got := against(t, old, "load", "exit", "--duration", "1h", "--rate", "0.01", "--max-errors", "9")
	mcptest.Equal(t, "status", got.status, 6)
	mcptest.Contains(t, got.stdout, "Calls    1\n", "1 × server exited")
	mcptest.Contains(t, got.stderr, "The server exited during tools/call exit", "fatal: ledger is locked")
}

func TestInterruptedLoadPrintsTheFiguresSoFar(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var calls atomic.Int64
	via := mcptest.HTTP(t, old, func(_ http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
		if message.Method != schema.MethodCallTool || calls.Add(1) <= 5 {
			return false
		}
		interrupt()
		<-r.Context().Done()
		return true
	})
	got := execute(ctx, "load", "echo", "--duration", "1h", "--json", via.URL)
	mcptest.Equal(t, "status", got.status, 130)
	mcptest.Equal(t, "calls", string(rawjson.Get([]byte(got.stdout), "calls")), "5")
}

func TestLoadRefusesBadFlagsBeforeStartingAServer(t *testing.T) {
	for flag, want := range map[string]string{
		"--rate=0":     `--rate: "0" is not`,
		"--max-p95=":   "--max-p95: the value is empty",
		"--duration=1": "not both",
	} {
		got := execute(t.Context(), "load", "echo", "--calls", "1", flag, "--", "no-such-command")
		got.want(t, 2, "")
		mcptest.Contains(t, got.stderr, want)
	}
}
