package timeline

import (
	"strconv"
	"strings"
	"testing"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func ran(name string, outcome capture.Outcome, reason capture.Reason) capture.Record {
	return capture.Record{Kind: capture.KindListener, Event: capture.EventRequest, Listener: name, Outcome: outcome, Reason: reason}
}

func rowWith(t *testing.T, listeners ...capture.Record) (*capture.Store, eventlog.Row) {
	r := recording{mcptest.NewCapture(t)}
	exchange := r.request(0, "a")
	r.add(1, exchange, capture.Record{Kind: capture.KindEvent, Event: capture.EventRequest})
	for _, listener := range listeners {
		r.add(2, exchange, listener)
	}
	r.respond(3, exchange)
	line, _ := r.load(t, "").Line(0)
	return r.store, line.Row
}

func TestWhyAListenerDidNotRun(t *testing.T) {
	_, row := rowWith(t,
		ran("picky", capture.OutcomeSkipped, capture.ReasonNoMatch),
		ran("auth", capture.OutcomeFailed, ""),
		ran("second", capture.OutcomeSkipped, capture.ReasonNotReached),
		ran("third", capture.OutcomeSkipped, capture.ReasonNotReached))
	for name, want := range map[string]string{
		"auth":  "",
		"picky": "its condition did not match",
		"third": "it was not reached, because auth failed",
		"off":   "it is switched off",
		"alert": "no Error event was dispatched",
	} {
		listener := eventlog.Tally{Name: name, Events: []capture.Event{capture.EventError}}
		mcptest.Equal(t, name, WhyNotRun(row, listener, name != "off", nil), want)
	}
	middleware := eventlog.Tally{Name: "inner", Language: "python", Events: []capture.Event{capture.EventRequest}}
	mcptest.Equal(t, "behind auth", WhyNotRun(row, middleware, true, []string{"auth"}), "it was not reached, because auth failed")
	mcptest.Equal(t, "before auth", WhyNotRun(row, middleware, true, nil), "the server did not call it for this message")
}

func TestAChangeThatALaterListenerOverwroteIsFlagged(t *testing.T) {
	change := func(name, before, after string) capture.Record {
		record := ran(name, capture.OutcomeChanged, "")
		record.Before = `{"params":` + before + `}`
		record.After = `{"params":` + after + `}`
		return record
	}
	store, row := rowWith(t,
		change("tenant", `{"a":{}}`, `{"a":{"tenant":"x"}}`),
		change("limit", `{"a":{"tenant":"x"}}`, `{"a": {"tenant":"x"},"limit":5}`),
		change("strip", `{"a":{"tenant":"x"},"limit":5}`, `{"limit":5}`))
	changes := LoadChanges(store, row, secret.NewSet(nil))
	mcptest.Equal(t, "tenant", changes[1], Change{Fields: "a.tenant", OverwrittenBy: "strip"})
	mcptest.Equal(t, "limit", changes[2], Change{Fields: "limit"})
	mcptest.Equal(t, "strip", changes[3], Change{Fields: "a"})
}

func TestTheUserIsNamedForAChainThatWasEndedByHand(t *testing.T) {
	byHand := ran("you", capture.OutcomeAnswered, "")
	byHand.ByUser = true
	_, row := rowWith(t, byHand, ran("look", capture.OutcomeHeld, ""), ran("next", capture.OutcomeSkipped, capture.ReasonNotReached))
	mcptest.Equal(t, "the reason", WhySkipped(row.Steps, 3), "you answered")
}

func TestChangedFieldsAreLimitedInNumberAndDepth(t *testing.T) {
	var wide rawjson.Object
	for i := range 2 * maxPaths {
		wide = wide.With(strconv.Itoa(i), rawjson.Value("1"))
	}
	nested := func(value string) rawjson.Value {
		return rawjson.Value(strings.Repeat(`{"a":`, 900) + value + strings.Repeat("}", 900))
	}
	mcptest.WithinBudget(t, 16<<20, func() {
		mcptest.Equal(t, "the fields", len(changedPaths(nil, nil, rawjson.Value("{}"), wide.Raw())), maxPaths)
		mcptest.Equal(t, "the depth", len(changedPaths(nil, nil, nested("1"), nested("2"))[0]), maxPathDepth)
	})
}
