// Package budget limits the time and memory spent on untrusted input, such as a jq expression or a schema.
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

// Exceeded says which limit was reached. Its text completes a sentence such as "The expression …".
type Exceeded string

func (e Exceeded) Error() string { return string(e) }

// Start returns a context that ends after limit, or once the heap has grown by
// 512 MiB. That is generous because Go only measures the heap of the whole process.
func Start(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	// Most work is over before the watch starts.
	watch := time.AfterFunc(interval, func() {
		before := heapSize()
		timeout := time.After(limit - interval)
		tick := time.Tick(interval)
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-timeout:
				cancel(Exceeded(fmt.Sprintf("ran for longer than %s", limit)))
			case <-tick:
				if heapSize() > before+maxGrowth {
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

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
