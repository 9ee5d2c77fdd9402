package stats

import (
	"testing"
	"time"

	"mcploupe/internal/dev/mcptest"
)

func TestLatenciesAreExactAndThenClose(t *testing.T) {
	var latencies Latencies
	for i := range maxExact {
		latencies.Add(time.Duration(i+1)*time.Millisecond, 1)
	}
	mcptest.Equal(t, "p95", latencies.Percentile(95), 9500*time.Millisecond)

	latencies.Add(time.Microsecond, maxExact)
	mcptest.Equal(t, "durations kept", len(latencies.exact), 0)
	if p95 := latencies.Percentile(95); p95 < 9*time.Second || p95 > 9009*time.Millisecond {
		t.Errorf("p95 is %s, want 9s within 0.1%%", p95)
	}
	mcptest.Equal(t, "p100", latencies.Percentile(100), 10*time.Second)
}
