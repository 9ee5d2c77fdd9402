package views

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapSlack is about how much garbage may accumulate. Most of a large heap has no pointers, so collecting it is cheap.
const heapSlack = 24 << 20

// keepHeapTight sets GOGC after each collection, between 10 and 100, so that the heap grows by about heapSlack.
// The big, bigjson and capture rows of make bench need it, for their peak memory.
func keepHeapTight() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100 * heapSlack / (live[0].Value.Uint64() + 1)
	debug.SetGCPercent(int(min(max(percent, 10), 100)))
	// The next collection frees this object, which runs the cleanup.
	runtime.AddCleanup(new(*int), func(struct{}) { keepHeapTight() }, struct{}{})
}
