// Package stats sums up a capture's calls and listeners.
package stats

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
)

// Stats has the slowest calls and listeners first.
type Stats struct {
	Calls     []Call     `json:"calls"`
	Listeners []Listener `json:"listeners"`
}

// Call sums up the requests of one method and name. The percentiles leave out those that are pending or were cancelled.
type Call struct {
	Method string `json:"method"`
	Name   string `json:"name"`
	Count  int    `json:"count"`
	Errors int    `json:"errors"`
	P50NS  int64  `json:"p50Ns"`
	P95NS  int64  `json:"p95Ns"`
	P99NS  int64  `json:"p99Ns"`

	latencies Latencies
}

// Title is the method with the name.
func (c Call) Title() string { return strings.TrimSpace(c.Method + " " + c.Name) }

// Listener sums up a listener's runs on one event. TotalNS leaves out the runs that were paused.
type Listener struct {
	Name    string        `json:"name"`
	Event   capture.Event `json:"event"`
	Runs    int           `json:"runs"`
	Changed int           `json:"changed"`
	Failed  int           `json:"failed"`
	TotalNS int64         `json:"totalNs"`

	timedRuns int
}

type key struct{ group, name string }

// Collector gathers rows. Its zero value is ready to use.
type Collector struct {
	calls     map[key]*Call
	listeners map[key]*Listener
}

// Add counts a row of the event log.
func (c *Collector) Add(row eventlog.Row) {
	if c.calls == nil {
		c.calls = map[key]*Call{}
		c.listeners = map[key]*Listener{}
	}
	if row.Role == jsonrpc.Request {
		c.addCall(row)
	}
	for _, step := range row.Steps {
		if step.Kind == capture.KindListener && !step.ByUser {
			c.addRun(step)
		}
	}
}

func (c *Collector) addCall(row eventlog.Row) {
	call := c.calls[key{row.Method, row.Name}]
	if call == nil {
		call = &Call{Method: row.Method, Name: row.Name}
		c.calls[key{row.Method, row.Name}] = call
	}
	call.Count++
	if row.Status.IsFailure() {
		call.Errors++
	}
	if row.Duration > 0 && row.Status != eventlog.Cancelled {
		call.latencies.Add(row.Duration, 1)
	}
}

func (c *Collector) addRun(step eventlog.Step) {
	listener := c.listeners[key{string(step.Event), step.Listener}]
	if listener == nil {
		listener = &Listener{Name: step.Listener, Event: step.Event}
		c.listeners[key{string(step.Event), step.Listener}] = listener
	}
	if step.Outcome != capture.OutcomeSkipped {
		listener.Runs++
	}
	if step.Changed {
		listener.Changed++
	}
	if step.Outcome == capture.OutcomeFailed {
		listener.Failed++
	}
	if step.OwnTime() > 0 {
		listener.timedRuns++
		listener.TotalNS += int64(step.OwnTime())
	}
}

// Stats returns the figures so far.
func (c *Collector) Stats() Stats {
	stats := Stats{Calls: []Call{}, Listeners: []Listener{}}
	for _, call := range c.calls {
		call.P50NS = int64(call.latencies.Percentile(50))
		call.P95NS = int64(call.latencies.Percentile(95))
		call.P99NS = int64(call.latencies.Percentile(99))
		stats.Calls = append(stats.Calls, *call)
	}
	for _, listener := range c.listeners {
		stats.Listeners = append(stats.Listeners, *listener)
	}
	slices.SortFunc(stats.Calls, func(a, b Call) int {
		return cmp.Or(cmp.Compare(b.P95NS, a.P95NS), cmp.Compare(a.Method, b.Method), cmp.Compare(a.Name, b.Name))
	})
	slices.SortFunc(stats.Listeners, func(a, b Listener) int {
		return cmp.Or(cmp.Compare(b.TotalNS, a.TotalNS), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Event, b.Event))
	})
	return stats
}
