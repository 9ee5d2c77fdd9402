// Package check finds what is wrong with a server, and says how to fix it. It
// reads a capture, so a live connection and a saved file are checked the same way.
// docs/check.md lists the rules.
package check

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"mcploupe/core/capture"
)

// Severity says how much a finding matters.
type Severity string

// An Error breaks the protocol. A Warning is allowed, but causes problems for some clients.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one problem with a server.
type Finding struct {
	Rule     string
	Severity Severity

	Subject, Message, Fix, Evidence string
	// Record is the Exchange of the first record that shows it, or else that record's Seq.
	Record int64
	// Count is how often it was seen.
	Count int
}

// Checker gathers the findings about one server. The zero value is ready. It is
// not safe for concurrent use.
type Checker struct {
	// Mask, if set, hides secrets in the server's text. It runs before the text
	// is truncated, since half a secret cannot be recognized afterwards.
	Mask func(text string) string
	// Patience is how long Probe waits for one reply. Zero means DefaultPatience.
	Patience time.Duration
	// Skip is the number of records at the start of the capture to ignore.
	Skip int64

	store    *capture.Store
	position int64
	// failedProbes has the Seq of each probe that failed, and whether that was the server's fault.
	failedProbes map[int64]bool
	run          *run
}

// Read checks the records added since the last call. Passing a different store clears the findings.
func (c *Checker) Read(ctx context.Context, store *capture.Store) {
	if c.store != nil && c.store != store {
		*c = Checker{Mask: c.Mask, Patience: c.Patience}
	}
	c.store = store
	if store == nil {
		return
	}
	c.position = max(c.position, c.Skip)
	for end := store.Len(); c.position < end && ctx.Err() == nil; c.position++ {
		record, err := store.Record(c.position + 1)
		if err != nil {
			return // the next call tries again
		}
		begins := record.Kind == capture.KindConnect || record.Dir == capture.ToServer
		if c.run == nil || begins && c.run.ended() {
			c.run = newRun(c)
		}
		c.run.addRecord(record)
	}
}

// Findings returns the findings so far: errors first, then by rule and subject.
func (c *Checker) Findings() []Finding {
	if c.run == nil {
		return nil
	}
	all := c.run.traffic.findings()
	for _, method := range slices.Sorted(maps.Keys(c.run.listed)) {
		all = append(all, c.run.listed[method].findings()...)
	}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject))
	})
	return all
}
