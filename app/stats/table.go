package stats

import (
	"strconv"
	"time"

	"mcploupe/app/eventlog"
	"mcploupe/internal/base/human"
)

// Line is a line of the printed or shown summary.
type Line struct {
	Title   string
	Figures [5]string
	Heading bool
	// Failed says that it counts errors or failures.
	Failed bool
	// Listener is set on a listener's line.
	Listener string
}

// Lines lays the figures out as two tables: listeners, if there are any, and calls.
func (s Stats) Lines() []Line {
	var lines []Line
	if len(s.Listeners) > 0 {
		lines = append(lines, Line{Title: "Listener", Figures: [5]string{"Runs", "Changed", "Failed", "Mean", "Total"}, Heading: true})
	}
	for _, one := range s.Listeners {
		mean := one.TotalNS / int64(max(one.timedRuns, 1))
		lines = append(lines, Line{
			Title:    one.Name + " on " + eventlog.EventTitle(one.Event),
			Figures:  [5]string{strconv.Itoa(one.Runs), strconv.Itoa(one.Changed), strconv.Itoa(one.Failed), took(mean), took(one.TotalNS)},
			Failed:   one.Failed > 0,
			Listener: one.Name,
		})
	}
	if len(s.Calls) > 0 {
		lines = append(lines, Line{Title: "Call", Figures: [5]string{"Count", "Errors", "p50", "p95", "p99"}, Heading: true})
	}
	for _, one := range s.Calls {
		lines = append(lines, Line{
			Title:   one.Title(),
			Figures: [5]string{strconv.Itoa(one.Count), strconv.Itoa(one.Errors), took(one.P50NS), took(one.P95NS), took(one.P99NS)},
			Failed:  one.Errors > 0,
		})
	}
	return lines
}

func took(nanoseconds int64) string {
	if nanoseconds == 0 {
		return "-"
	}
	return human.Duration(time.Duration(nanoseconds))
}
