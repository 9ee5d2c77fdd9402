package load

import (
	"fmt"
	"strconv"
	"time"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
)

const shownExample = 300

// Report is a run's figures. Its JSON must stay compatible, since scripts depend on it.
type Report struct {
	// Calls counts those that ended, in an error or not.
	Calls     int     `json:"calls"`
	Errors    int     `json:"errors"`
	PerSecond float64 `json:"perSecond"`
	P50NS     int64   `json:"p50Ns"`
	P95NS     int64   `json:"p95Ns"`
	P99NS     int64   `json:"p99Ns"`
	MaxNS     int64   `json:"maxNs"`
	ElapsedNS int64   `json:"elapsedNs"`
	// Unfinished counts the calls that a rate made due, and that were not sent or not answered by the end.
	// The percentiles include the time that they waited.
	Unfinished int `json:"unfinished"`
	// ErrorKinds has the most frequent first.
	ErrorKinds []ErrorKind `json:"errorKinds"`

	// Points are the latencies over time, one for each step.
	Points []Point `json:"-"`
	StepNS int64   `json:"-"`
}

// Masked returns the report with each example on one short line, and its credentials masked.
func (r Report) Masked(secrets secret.Set) Report {
	kinds := make([]ErrorKind, len(r.ErrorKinds))
	for i, kind := range r.ErrorKinds {
		kind.Example = human.Line(secrets.Text(kind.Example), shownExample)
		kinds[i] = kind
	}
	r.ErrorKinds = kinds
	return r
}

// Figure is one of a report's numbers, written for people.
type Figure struct{ Name, Value string }

// Figures returns the counts and the percentiles.
func (r Report) Figures() []Figure {
	return []Figure{
		{"Calls", strconv.Itoa(r.Calls)},
		{"Errors", strconv.Itoa(r.Errors)},
		{"Calls/s", strconv.FormatFloat(r.PerSecond, 'f', 1, 64)},
		{"p50", r.latency(r.P50NS)},
		{"p95", r.latency(r.P95NS)},
		{"p99", r.latency(r.P99NS)},
		{"Max", r.latency(r.MaxNS)},
	}
}

func (r Report) latency(nanoseconds int64) string {
	if r.Calls+r.Unfinished == 0 {
		return "-"
	}
	return human.Duration(time.Duration(nanoseconds))
}

// Warning explains the unfinished calls, or is "".
func (r Report) Warning() string {
	if r.Unfinished == 0 {
		return ""
	}
	return human.Count(r.Unfinished, "call") + " came due but had no response by the end. " +
		"The percentiles include the time waited until then."
}

// Progress returns how much of the plan is done, from 0 to 1.
func (p Plan) Progress(report Report) float64 {
	if p.Duration > 0 {
		return min(float64(report.ElapsedNS)/float64(p.Duration), 1)
	}
	return float64(report.Calls) / float64(max(p.Calls, 1))
}

// Gate is the verdict on one of a plan's limits.
type Gate struct {
	Passed bool
	Text   string
}

// Gates judges a run that came to its end. No gate passes without a measurement.
func (p Plan) Gates(report Report) []Gate {
	var gates []Gate
	if p.MaxP95 > 0 {
		gates = append(gates, p95Gate(report, p.MaxP95))
	}
	if p.MaxErrors != nil {
		gates = append(gates, errorsGate(report, *p.MaxErrors))
	}
	return gates
}

func p95Gate(report Report, limit time.Duration) Gate {
	if report.Calls == report.Errors {
		return Gate{Text: "p95 cannot be judged, since no call succeeded"}
	}
	p95 := time.Duration(report.P95NS)
	return Gate{p95 <= limit, fmt.Sprintf("p95 is %s, and the limit is %s", human.Duration(p95), human.Duration(limit))}
}

func errorsGate(report Report, limit int) Gate {
	if report.Calls == 0 {
		return Gate{Text: "errors cannot be judged, since no call ended"}
	}
	return Gate{report.Errors <= limit, fmt.Sprintf("%s, and the limit is %d", human.Count(report.Errors, "error"), limit)}
}
