// Package budget limits the time and memory of work that someone else's text decides, such as a jq expression.
package budget

import (
	"context"
	"fmt"
	"runtime/metrics"
	"time"
)

const (
	maxGrowth = 512 << 20
	interval  = 5 * time.Millisecond
)

// Exceeded says which limit ended some work. It is worded to follow the work's name.
type Exceeded string

func (e Exceeded) Error() string { return string(e) }

// Start returns a context that ends after limit, or once the heap has grown by
// 512 MiB. Go counts memory for the whole process only, so that is generous.
func Start(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	// Most work is over before the watch starts.
	watch := time.AfterFunc(interval, func() {
		before, timeout := heap(), time.After(limit-interval)
		for tick := time.Tick(interval); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-timeout:
				cancel(Exceeded(fmt.Sprintf("ran for longer than %s", limit)))
			case <-tick:
				if heap() > before+maxGrowth {
					cancel(Exceeded(fmt.Sprintf("took more than %d MiB of memory", maxGrowth>>20)))
				}
			}
		}
	})
	return ctx, func() {
		watch.Stop()
		cancel(nil)
	}
}

func heap() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
