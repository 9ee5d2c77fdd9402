package load

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/about"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

const success = `"result":{"content":[]}`

// scripted is a server in memory. Answer gives the delay and the reply of each call, counted from 1.
type scripted struct {
	answer func(call int) (time.Duration, string)
	peer   transport.Peer
	calls  atomic.Int64
}

func (s *scripted) Validate() error { return nil }
func (s *scripted) String() string  { return "scripted" }
func (s *scripted) HTTP() bool      { return false }
func (s *scripted) Close()          {}

func (s *scripted) Dial(_ context.Context, peer transport.Peer) (transport.Conn, error) {
	s.peer = peer
	return s, nil
}

func (s *scripted) Send(_ context.Context, message transport.Outgoing) <-chan error {
	sent := make(chan error, 1)
	sent <- nil
	if message.Kind != jsonrpc.Request {
		return sent
	}
	var delay time.Duration
	reply := `"result":{"protocolVersion":"2025-11-25","capabilities":{},"serverInfo":{"name":"s","version":"1"}}`
	if message.Method == schema.MethodCallTool {
		delay, reply = s.answer(int(s.calls.Add(1)))
	}
	time.AfterFunc(delay, func() {
		raw := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,%s}`, message.ID, reply)
		s.peer.Deliver(s.peer.Link.Observe(capture.ToClient, transport.Packet{Raw: raw}))
	})
	return sent
}

func connect(t *testing.T, via transport.Transport) *client.Client {
	server := mcptest.Must(client.New(about.Client(), via, client.WithRevision(schema.Revision20251125)))
	t.Cleanup(server.Close)
	if err := server.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	return server
}

func planOf(settings Settings) Plan { return mcptest.Must(settings.Plan("echo", nil)) }

func ignore(Report) {}

// simulate runs a test on a fake clock, so that its figures are exact.
func simulate(t *testing.T, settings Settings, answer func(call int) (time.Duration, string)) (report Report) {
	synctest.Test(t, func(t *testing.T) {
		report = mcptest.Must(Run(t.Context(), connect(t, &scripted{answer: answer}), planOf(settings), ignore))
	})
	return report
}

func percentiles(report Report) string {
	return fmt.Sprint(time.Duration(report.P50NS), time.Duration(report.P95NS),
		time.Duration(report.P99NS), time.Duration(report.MaxNS))
}

func TestKnownDelaysGiveKnownPercentiles(t *testing.T) {
	for _, concurrency := range []string{"1", "7"} {
		report := simulate(t, Settings{Concurrency: concurrency}, func(call int) (time.Duration, string) {
			return time.Duration(call) * time.Millisecond, success
		})
		mcptest.Equal(t, "calls", report.Calls, 100)
		mcptest.Equal(t, "percentiles", percentiles(report), "50ms 95ms 99ms 100ms")
	}
}

func TestDurationAndConcurrencyGiveTheThroughput(t *testing.T) {
	report := simulate(t, Settings{Duration: "2s", Concurrency: "4"}, func(int) (time.Duration, string) {
		return 100 * time.Millisecond, success
	})
	mcptest.Equal(t, "calls", report.Calls, 80)
	mcptest.Equal(t, "calls a second", report.PerSecond, 40)
}

func stallAt(stalled int, stall time.Duration) func(int) (time.Duration, string) {
	return func(call int) (time.Duration, string) {
		if call == stalled {
			return stall, success
		}
		return 0, success
	}
}

func TestRateShowsAStallInEveryCallThatItDelays(t *testing.T) {
	flattered := simulate(t, Settings{}, stallAt(1, time.Second))
	mcptest.Equal(t, "without a rate", percentiles(flattered), "0s 0s 0s 1s")
	report := simulate(t, Settings{Rate: "100", Concurrency: "1"}, stallAt(1, time.Second))
	mcptest.Equal(t, "with a rate", percentiles(report), "500ms 950ms 990ms 1s")
}

func TestCallsThatWereNeverSentCount(t *testing.T) {
	report := simulate(t, Settings{Rate: "100", Concurrency: "1", Duration: "1s"}, stallAt(1, 2*time.Second))
	mcptest.Equal(t, "calls", report.Calls, 1)
	mcptest.Equal(t, "unfinished", report.Unfinished, 99)
	mcptest.Equal(t, "percentiles", percentiles(report), "1.5s 1.95s 1.99s 2s")

	flood := simulate(t, Settings{Rate: "1000000", Concurrency: "1", Duration: "60"}, stallAt(1, time.Minute))
	mcptest.Equal(t, "unfinished in a flood", flood.Unfinished, 60_000_000-1)
}

func TestRateIsKept(t *testing.T) {
	report := simulate(t, Settings{Rate: "50", Duration: "2s"}, stallAt(0, 0))
	mcptest.Equal(t, "calls", report.Calls, 100)
	mcptest.Equal(t, "calls a second", report.PerSecond, 50)
	mcptest.Equal(t, "unfinished", report.Unfinished, 0)
}

func TestStoppingDuringAStallKeepsItAndPassesNoGate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		time.AfterFunc(995*time.Millisecond, stop)
		plan := planOf(Settings{Rate: "100", Concurrency: "1", Duration: "1m", MaxP95: "1h", MaxErrors: "5"})
		report, err := Run(ctx, connect(t, &scripted{answer: stallAt(1, time.Minute)}), plan, ignore)
		mcptest.Equal(t, "error", err, context.Canceled)
		mcptest.Equal(t, "unfinished", report.Unfinished, 100)
		mcptest.Equal(t, "max", time.Duration(report.MaxNS), 995*time.Millisecond)
		mcptest.DeepEqual(t, "gates", plan.Gates(report), []Gate{
			{Text: "p95 cannot be judged, since no call succeeded"},
			{Text: "errors cannot be judged, since no call ended"},
		})
	})
}

func TestKindsOfErrorAndPointsAreBounded(t *testing.T) {
	report := simulate(t, Settings{Calls: "500"}, func(call int) (time.Duration, string) {
		if call <= 300 {
			return time.Second, `"result":{"isError":true,"content":[{"type":"text","text":"bad key hunter2hunter2"}]}`
		}
		return time.Second, fmt.Sprintf(`"error":{"code":%d,"message":"no"}`, call)
	})
	kinds := report.Masked(secret.NewSet([]string{"hunter2hunter2"})).ErrorKinds
	mcptest.Equal(t, "errors", report.Errors, 500)
	mcptest.Equal(t, "kinds", len(kinds), maxKinds+1)
	mcptest.Equal(t, "first kind", kinds[0], ErrorKind{"tool error", 300, "bad key " + secret.Mask})
	mcptest.Equal(t, "the rest", fmt.Sprint(kinds[1].Kind, " ", kinds[1].Count), "other 191")
	var plotted Point
	for _, point := range report.Points {
		plotted.merge(point)
	}
	mcptest.Equal(t, "plotted errors", plotted.Errors, 500)
	mcptest.Equal(t, "plotted mean", plotted.Mean(), time.Second)
}

func TestAResultWithoutContentIsAnError(t *testing.T) {
	report := simulate(t, Settings{}, func(int) (time.Duration, string) { return 0, `"result":{}` })
	mcptest.Contains(t, fmt.Sprint(report.ErrorKinds), "invalid response 100")
}

func TestMemoryDoesNotGrowWithCalls(t *testing.T) {
	var heaps []uint64
	server := connect(t, &scripted{answer: func(call int) (time.Duration, string) {
		if call == 10_500 || call == 20_500 {
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			heaps = append(heaps, memory.HeapAlloc)
		}
		return 0, success
	}})
	mcptest.Must(Run(t.Context(), server, planOf(Settings{Calls: "20500"}), ignore))
	// Keeping even a duration for each call would take 80 kB.
	if heaps[1] > heaps[0]+60_000 {
		t.Errorf("the live heap grew from %d to %d bytes", heaps[0], heaps[1])
	}
}

func TestHTTPConnectionsAreReused(t *testing.T) {
	const concurrency = 8
	var mu sync.Mutex
	addresses := map[string]bool{}
	var waiting []chan struct{}
	// The calls are answered in waves, so that all their connections become idle together.
	via := mcptest.HTTP(t, mcptest.Behaviour{}, func(_ http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
		if message.Method != schema.MethodCallTool {
			return false
		}
		released := make(chan struct{})
		mu.Lock()
		addresses[r.RemoteAddr] = true
		waiting = append(waiting, released)
		if len(waiting) == concurrency {
			for _, call := range waiting {
				close(call)
			}
			waiting = nil
		}
		mu.Unlock()
		<-released
		return false
	})
	plan := planOf(Settings{Calls: "400", Concurrency: fmt.Sprint(concurrency)})
	report := mcptest.Must(Run(t.Context(), connect(t, via), plan, ignore))
	mcptest.Equal(t, "errors", report.Errors, 0)
	mu.Lock()
	defer mu.Unlock()
	if len(addresses) > 3*concurrency {
		t.Errorf("%d connections for %d calls at once", len(addresses), concurrency)
	}
}

func TestHTTPFailuresAreCountedUntilTheServerIsGone(t *testing.T) {
	var calls atomic.Int64
	via := mcptest.HTTP(t, mcptest.Behaviour{}, func(w http.ResponseWriter, r *http.Request, message jsonrpc.Message) bool {
		if message.Method != schema.MethodCallTool {
			return false
		}
		switch calls.Add(1) {
		case 1, 2:
			w.WriteHeader(http.StatusServiceUnavailable)
			return true
		case 3:
			panic(http.ErrAbortHandler)
		case 10:
			_ = r.Context().Value(http.ServerContextKey).(*http.Server).Close()
		}
		return false
	})
	report, err := Run(t.Context(), connect(t, via), planOf(Settings{}), ignore)
	mcptest.Contains(t, fmt.Sprint(err), "refused")
	mcptest.Contains(t, fmt.Sprint(report.ErrorKinds), "HTTP 503 2", "connection error")
	mcptest.Equal(t, "calls that succeeded", report.Calls-report.Errors, 6)
}

func TestBadSettingsAreRefused(t *testing.T) {
	for want, settings := range map[string]Settings{
		`calls: "0"`:          {Calls: "0"},
		"duration: give":      {Calls: "5", Duration: "1s"},
		`concurrency: "1001"`: {Concurrency: "1001"},
		`rate: "NaN"`:         {Rate: "NaN"},
		`rate: "1000001"`:     {Rate: "1000001"},
		`max p95: "0"`:        {MaxP95: "0"},
		`max errors: "-1"`:    {MaxErrors: "-1"},
	} {
		if _, err := settings.Plan("echo", nil); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
