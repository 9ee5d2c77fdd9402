package load

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"mcploupe/app/stats"
	"mcploupe/internal/base/human"
)

const (
	// maxKinds bounds the kinds of error. Any further kind counts as otherKind.
	maxKinds  = 10
	otherKind = "other"
	// maxExample is long enough that a credential is still whole, and so can be masked, wherever its start is shown.
	maxExample = 16 << 10
	maxPoints  = 120
)

// Point sums up the calls that were due in one step of time.
type Point struct {
	Calls, Errors int
	Max           time.Duration
	totalSeconds  float64
}

// Mean is the mean latency.
func (p Point) Mean() time.Duration {
	return time.Duration(p.totalSeconds / float64(max(p.Calls, 1)) * float64(time.Second))
}

func (p *Point) merge(other Point) {
	p.Calls += other.Calls
	p.Errors += other.Errors
	p.Max = max(p.Max, other.Max)
	p.totalSeconds += other.totalSeconds
}

// tally gathers the outcomes of all workers.
type tally struct {
	mu                        sync.Mutex
	calls, errors, unfinished int
	latencies                 stats.Latencies
	kinds                     []ErrorKind
	points                    [maxPoints]Point
	// step is the time that a point covers. It doubles whenever the points run out.
	step time.Duration
}

func newTally() *tally { return &tally{step: 100 * time.Microsecond} }

func (t *tally) addCall(due, latency time.Duration, failure ErrorKind) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.calls++
	t.addLatency(due, latency, 1)
	if failure.Kind != "" {
		t.errors++
		t.pointAt(due).Errors++
		t.entryFor(failure).Count++
	}
}

func (t *tally) addUnfinished(due, waited time.Duration, calls int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unfinished += calls
	t.addLatency(due, waited, calls)
}

func (t *tally) addLatency(due, latency time.Duration, calls int) {
	t.latencies.Add(latency, calls)
	t.pointAt(due).merge(Point{Calls: calls, Max: latency, totalSeconds: latency.Seconds() * float64(calls)})
}

func (t *tally) pointAt(at time.Duration) *Point {
	for at/t.step >= maxPoints {
		var merged [maxPoints]Point
		for i, point := range t.points {
			merged[i/2].merge(point)
		}
		t.points = merged
		t.step *= 2
	}
	return &t.points[at/t.step]
}

func (t *tally) entryFor(failure ErrorKind) *ErrorKind {
	for i, known := range t.kinds {
		if known.Kind == failure.Kind || i == maxKinds {
			return &t.kinds[i]
		}
	}
	if len(t.kinds) == maxKinds {
		failure.Kind = otherKind
	}
	failure.Example = strings.Clone(human.Cut(failure.Example, maxExample))
	t.kinds = append(t.kinds, failure)
	return &t.kinds[len(t.kinds)-1]
}

func (t *tally) report(elapsed time.Duration) Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	used := int(elapsed/t.step) + 1
	report := Report{
		Calls:      t.calls,
		Errors:     t.errors,
		P50NS:      int64(t.latencies.Percentile(50)),
		P95NS:      int64(t.latencies.Percentile(95)),
		P99NS:      int64(t.latencies.Percentile(99)),
		MaxNS:      int64(t.latencies.Max()),
		ElapsedNS:  int64(elapsed),
		Unfinished: t.unfinished,
		ErrorKinds: append([]ErrorKind{}, t.kinds...),
		Points:     slices.Clone(t.points[:min(used, maxPoints)]),
		StepNS:     int64(t.step),
	}
	if elapsed > 0 {
		report.PerSecond = float64(t.calls) / elapsed.Seconds()
	}
	slices.SortStableFunc(report.ErrorKinds, func(a, b ErrorKind) int { return cmp.Compare(b.Count, a.Count) })
	return report
}
