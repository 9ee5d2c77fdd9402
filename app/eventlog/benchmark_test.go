//go:build unix

package eventlog

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// loop runs work, and reports its processor time too.
func loop(b *testing.B, work func()) {
	b.ReportAllocs()
	began := cpuTime()
	for b.Loop() {
		work()
	}
	b.ReportMetric((cpuTime()-began).Seconds()*1000/float64(b.N), "cpu-ms/op")
}

// followUntil follows a log until its state is as wanted.
func followUntil(log *Log, done func(State) bool) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	log.Follow(ctx, false, func() {
		if done(log.All.State()) {
			stop()
		}
	})
}

// record takes a server's output to the rows of a log.
func record(b *testing.B, output []byte, rows int) {
	store := mcptest.NewCapture(b)
	link := wire.NewLink(store, wire.DefaultMaxMessage)
	link.Observe(capture.ToServer, wire.Packet{Raw: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"work"}}`)})
	go link.ObserveLines(capture.ToClient, bytes.NewReader(output), func(wire.Frame) {})
	followUntil(New(store), func(state State) bool { return state.Shown == rows && !state.Waiting })
}

func BenchmarkBurst(b *testing.B) {
	const count = 200_000
	var output []byte
	for i := range count {
		output = fmt.Appendf(output, `{"jsonrpc":"2.0","method":"notifications/message",`+
			`"params":{"level":"info","logger":"worker","data":"processed item %d"}}`+"\n", i)
	}
	output = append(output, `{"jsonrpc":"2.0","id":1,"result":{"content":[]}}`+"\n"...)
	loop(b, func() { record(b, output, count+1) })
}

func BenchmarkLargeMessage(b *testing.B) {
	const line = `The quick brown fox jumps over the lazy dog, and then it does so once more.\n`
	output := []byte(`{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"` + strings.Repeat(line, 10<<20/len(line)) + `"}]}}` + "\n")
	b.Run("recorded", func(b *testing.B) {
		link := wire.NewLink(mcptest.NewCapture(b), wire.DefaultMaxMessage)
		loop(b, func() { link.ObserveLines(capture.ToClient, bytes.NewReader(output), func(wire.Frame) {}) })
	})
	b.Run("in a row", func(b *testing.B) { loop(b, func() { record(b, output, 1) }) })
}

// session writes calls with their replies, notifications and stderr, and returns the number of rows.
func session(store *capture.Store, records int64) (rows int) {
	link := wire.NewLink(store, wire.DefaultMaxMessage)
	say := func(dir capture.Direction, members string, id int) {
		link.Observe(dir, wire.Packet{Raw: fmt.Appendf(nil, `{"jsonrpc":"2.0",`+members+"}", id), EOL: "\n"})
	}
	for ; store.Len() < records; rows++ {
		switch rows % 5 {
		case 0:
			link.Record(capture.Record{Kind: capture.KindStderr, Raw: fmt.Appendf(nil, `level=info msg="cache refreshed" entries=%d`, rows), EOL: "\n"})
		case 1:
			say(capture.ToClient, `"method":"notifications/message","params":{"level":"info","logger":"worker","data":"processed item %d"}`, rows)
		default:
			say(capture.ToServer, `"id":%d,"method":"tools/call","params":{"name":"find_order","arguments":{"order_id":"%[1]d","limit":20}}`, rows)
			say(capture.ToClient, `"id":%d,"result":{"content":[{"type":"text","text":"Found order %[1]d, which is open and was changed today."}]}`, rows)
		}
	}
	return rows
}

func BenchmarkMillionRecords(b *testing.B) {
	written := mcptest.NewCapture(b)
	rows := session(written, 1_000_000)
	b.Run("open", func(b *testing.B) {
		loop(b, func() { _ = mcptest.Must(capture.Open(written.Path())).Close() })
	})
	before := liveHeap()
	store := mcptest.Must(capture.Open(written.Path()))
	defer func() { _ = store.Close() }()
	load := func() *Log {
		log := New(store)
		followUntil(log, func(state State) bool { return state.Shown == rows && !state.Waiting })
		return log
	}
	var log *Log
	b.Run("load", func(b *testing.B) {
		loop(b, func() { log = load() })
		b.ReportMetric((liveHeap()-before)/(1<<20), "heap-MB")
	})
	if log == nil {
		log = load()
	}
	for _, text := range []string{"status:error", "tool:find", "absent", "order"} {
		b.Run("filter "+text, func(b *testing.B) {
			loop(b, func() {
				version := log.All.State().Version
				log.All.SetFilter(mcptest.Must(ParseFilter(text)))
				followUntil(log, func(state State) bool { return state.Version != version })
			})
		})
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
