package timeline

import (
	"context"
	"testing"

	"mcploupe/app/eventlog"
	"mcploupe/app/stats"
	"mcploupe/internal/dev/mcptest"
)

func BenchmarkMillionRecords(b *testing.B) {
	const exchanges = 500_000
	r := recording{mcptest.NewCapture(b)}
	for i := range exchanges {
		start := i*10 + i/10*1000 // an idle gap after every tenth
		r.respond(start+1+i%7, r.request(start, "ping"))
	}
	log := eventlog.New(r.store)
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	log.Follow(ctx, false, func() {
		if state := log.All.State(); state.Total == exchanges && !state.Waiting {
			stop()
		}
	})
	timeline := New(log)
	timeline.Update()

	b.Run("frame", func(b *testing.B) {
		for b.Loop() {
			timeline.LinesInView(exchanges/2, exchanges/2+30)
			timeline.Axis.Ruler(6)
			timeline.Activity(timeline.Overview(), 130)
		}
	})
	b.Run("sort", func(b *testing.B) {
		for b.Loop() {
			log.Exchanges.SlowestFirst()
		}
	})
	b.Run("summary", func(b *testing.B) {
		for b.Loop() {
			var collector stats.Collector
			log.Exchanges.EachShown(collector.Add)
			collector.Stats()
		}
	})
}
