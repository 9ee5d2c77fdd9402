package mcptest

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

// hangLimit is far longer than any test needs. Only a hang should reach it.
const hangLimit = 90 * time.Second

// WithinBudget runs work, and fails the test if it hangs or if the live heap grows by more than maxBytes.
// The heap is the whole process's, so do not use it in a parallel test. Work must not call t.Fatal.
func WithinBudget(t testing.TB, maxBytes uint64, work func()) {
	t.Helper()
	runtime.GC()
	start := liveHeap()
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	deadline := time.After(hangLimit)
	for finished := false; !finished; {
		select {
		case <-done:
			finished = true
		case <-deadline:
			t.Fatalf("the work did not end within %s", hangLimit)
		case <-time.After(5 * time.Millisecond):
		}
		if live := liveHeap(); live > start+maxBytes {
			t.Fatalf("the heap grew by %d MiB, past the budget of %d MiB", (live-start)>>20, maxBytes>>20)
		}
	}
}

// liveHeap is what the last collection found to be in use. The collector runs whenever the heap has doubled.
func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
