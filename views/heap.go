package views

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapSlack is about how much garbage may gather. Most of a large heap has no pointers, so collecting it is cheap.
const heapSlack = 24 << 20

// keepHeapTight sets the collector's target after each collection, between a tenth and all of what is live.
func keepHeapTight() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*heapSlack/(live[0].Value.Uint64()+1), 10), 100)))
	runtime.AddCleanup(new(*int), func(struct{}) { keepHeapTight() }, struct{}{})
}
