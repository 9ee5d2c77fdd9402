package stats

import (
	"testing"
	"time"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestPercentilesUseTheNearestRankOfFinishedCalls(t *testing.T) {
	var collector Collector
	add := func(status eventlog.Status, duration time.Duration) {
		collector.Add(eventlog.Row{Role: jsonrpc.Request, Method: "tools/call", Name: "a", Status: status, Duration: duration})
	}
	for duration := range time.Duration(99) {
		add(eventlog.OK, 99-duration)
	}
	add(eventlog.ToolError, 100)
	add(eventlog.Pending, 0)
	add(eventlog.Cancelled, 5000)
	collector.Add(eventlog.Row{Role: jsonrpc.Notification, Method: "notifications/message"})
	mcptest.Equal(t, "the JSON", string(rawjson.MustEncode(collector.Stats())),
		`{"calls":[{"method":"tools/call","name":"a","count":102,"errors":1,"p50Ns":50,"p95Ns":95,"p99Ns":99}],"listeners":[]}`)
}

func TestTheSlowestListenerIsFirstAndAPauseIsNotItsTime(t *testing.T) {
	run := func(name string, outcome capture.Outcome, duration time.Duration) eventlog.Step {
		return eventlog.Step{
			Kind: capture.KindListener, Event: capture.EventRequest, Listener: name,
			Outcome: outcome, Changed: outcome == capture.OutcomeChanged, Duration: duration,
		}
	}
	var collector Collector
	collector.Add(eventlog.Row{Steps: []eventlog.Step{
		run("paused", capture.OutcomeHeld, time.Minute), run("paused", capture.OutcomeChanged, 2),
		run("slow", capture.OutcomeFailed, 30), run("slow", capture.OutcomeSkipped, 0),
		{Kind: capture.KindListener, Listener: "you", ByUser: true},
	}})
	mcptest.Equal(t, "the listeners", string(rawjson.MustEncode(collector.Stats().Listeners)),
		`[{"name":"slow","event":"request","runs":1,"changed":0,"failed":1,"totalNs":30},`+
			`{"name":"paused","event":"request","runs":2,"changed":1,"failed":0,"totalNs":2}]`)
}
