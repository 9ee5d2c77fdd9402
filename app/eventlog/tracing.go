package eventlog

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/adapters"
	"mcploupe/internal/core/traceline"
)

// Tracing is what a capture says about its latest traced server.
type Tracing struct {
	On bool
	// Since is the record that turned tracing on.
	Since int64
	// SDK is "" until an adapter has attached, and then such as "Python, fastmcp 3.1.0".
	SDK string
	// Problem is the adapter's reason why listeners cannot be traced.
	Problem string
	// Reconnect is a protocol version on which the SDK would dispatch events that it now drops, and Why explains that.
	Reconnect schema.Revision
	Why       string
}

// Tracing returns the state of tracing.
func (l *Log) Tracing() Tracing {
	l.table.mu.Lock()
	defer l.table.mu.Unlock()
	return l.table.tracing
}

// adapterLine returns the line in an adapter record. The record that turns tracing on has none.
func adapterLine(entry *Entry) traceline.Line {
	var line traceline.Line
	if entry.Error == "" {
		_ = rawjson.Decode(entry.Raw, &line) // the tracer has decoded it before
	}
	return line
}

func sdkOf(hello traceline.Line) string {
	sdk := strings.TrimSpace(hello.SDK + " " + hello.SDKVersion)
	return adapters.Title(cmp.Or(hello.Language, "unknown language")) + ", " + cmp.Or(sdk, "unknown SDK")
}

func adapterSummary(entry *Entry) string {
	line := adapterLine(entry)
	if line.Type != traceline.Hello {
		return cmp.Or(entry.Error, entry.Note)
	}
	return sdkOf(line) + ": " + cmp.Or(line.Problem, human.Count(len(line.Listeners), "listener"))
}

func (t *table) noteAdapter(entry *Entry) {
	line := adapterLine(entry)
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case entry.Raw == nil && entry.Error == "":
		// The server starts afresh, perhaps with other code.
		t.tracing = Tracing{On: true, Since: entry.Seq}
		t.tallies = slices.DeleteFunc(t.tallies, func(tally Tally) bool { return tally.Language != "" })
	case line.Type == traceline.Hello:
		t.tracing.SDK = t.safeLine(sdkOf(line))
		t.tracing.Problem = human.Line(line.Problem, 600)
		t.listListeners(t.safeLine(entry.Language), line.Listeners)
	case slices.Contains(schema.Revisions(), line.Reconnect):
		t.tracing.Reconnect = line.Reconnect
		t.tracing.Why = human.Line(line.Text, 600)
	}
}

// listListeners adds the listeners that have not run yet.
func (t *table) listListeners(language string, listeners []traceline.Listener) {
	for _, listener := range listeners {
		step := Step{Listener: t.safeLine(listener.Name), Priority: listener.Priority, Language: language}
		t.describeListener(step, listener.Source)
		for _, event := range listener.Events {
			if _, known := eventTitles[event]; known {
				step.Event = event
				t.describeListener(step, listener.Source)
			}
		}
	}
}

// noteEventDispatched withdraws the advice to reconnect once the server dispatches events again. The caller holds the lock.
func (t *table) noteEventDispatched(step Step) {
	if step.Kind == capture.KindEvent && step.Event == capture.EventRequest && step.Language != "" {
		t.tracing.Reconnect = ""
	}
}
