package stats

import (
	"slices"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

const (
	// maxExact is how many durations are kept as they are. A histogram costs more than these, and never grows.
	maxExact          = 10_000
	histogramRange    = 24 * time.Hour
	significantDigits = 3
)

// Latencies gives the percentiles of any number of durations in bounded memory.
// They are exact up to maxExact durations, and then at most 0.1% too high. Its zero value is ready to use.
type Latencies struct {
	exact     []time.Duration
	histogram *hdrhistogram.Histogram
	longest   time.Duration
}

// Add counts a duration a number of times.
func (l *Latencies) Add(duration time.Duration, times int) {
	l.longest = max(l.longest, duration)
	if l.histogram == nil && len(l.exact)+times <= maxExact {
		for range times {
			l.exact = append(l.exact, duration)
		}
		return
	}
	if l.histogram == nil {
		l.histogram = hdrhistogram.New(1, int64(histogramRange), significantDigits)
		for _, earlier := range l.exact {
			l.record(earlier, 1)
		}
		l.exact = nil
	}
	l.record(duration, times)
}

func (l *Latencies) record(duration time.Duration, times int) {
	inRange := min(max(duration, 0), histogramRange)
	_ = l.histogram.RecordValues(int64(inRange), int64(times)) // it fails only out of range
}

// Max returns the longest duration.
func (l *Latencies) Max() time.Duration { return l.longest }

// Percentile uses the nearest rank. It is 0 if there are no durations.
func (l *Latencies) Percentile(percent int) time.Duration {
	if l.histogram != nil {
		return min(time.Duration(l.histogram.ValueAtPercentile(float64(percent))), l.longest)
	}
	if len(l.exact) == 0 {
		return 0
	}
	slices.Sort(l.exact)
	rank := (len(l.exact)*percent + 99) / 100
	return l.exact[rank-1]
}
