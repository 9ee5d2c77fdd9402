package eventlog

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

// largeCapture has a failed call with a listener's step and HTTP timing, a call that is pending, and much stderr.
func largeCapture(t *testing.T) (path string) {
	store := mcptest.Must(capture.Create(filepath.Join(t.TempDir(), "large.jsonl")))
	send := func(text string) int64 {
		return store.Append(capture.Record{
			Kind: capture.KindMessage, Dir: capture.ToServer, Connection: "one", Exchange: capture.NewExchange, Raw: []byte(text),
		})
	}
	store.AppendBatch(func(add func(capture.Record) int64) {
		for range minIndexedRecords {
			add(capture.Record{Kind: capture.KindStderr, Raw: []byte("line")})
		}
	})
	call := send(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"clientInfo":{"name":"ada"}}}`)
	for _, record := range []capture.Record{
		{Kind: capture.KindEvent, Event: capture.EventRequest},
		{Kind: capture.KindListener, Event: capture.EventRequest, Listener: "deny", Outcome: capture.OutcomeFailed, Error: "no"},
		{Kind: capture.KindHTTPResponse, HTTP: &capture.HTTP{Status: 200, Timing: &capture.Timing{WaitNS: 5}}},
		{Kind: capture.KindMessage, Dir: capture.ToClient, Raw: []byte(`{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"no"}}`)},
	} {
		record.Exchange = call
		store.Append(record)
	}
	send(`{"jsonrpc":"2.0","id":2,"method":"ping"}`)
	mcptest.Equal(t, "closing", store.Close(), nil)
	return store.Path()
}

func openIndexed(t *testing.T, path, index string) *Log {
	store := mcptest.Must(capture.OpenStart(path))
	t.Cleanup(func() { _ = store.Close() })
	log := New(store)
	log.UseIndex(index)
	log.loadFile(context.Background(), func() {})
	return log
}

func TestAnIndexHoldsAllThatReadingTheCaptureGives(t *testing.T) {
	path := largeCapture(t)
	index := filepath.Join(t.TempDir(), "index")
	read := openIndexed(t, path, index)
	stamp := mcptest.Must(stampOf(path))
	loaded, _, err := loadIndex(index, stamp)
	mcptest.Equal(t, "loading", err, nil)
	// These only save work.
	loaded.texts.recent = read.table.texts.recent
	for i, chunk := range loaded.texts.chunks {
		mcptest.Equal(t, "texts", chunk.String(), read.table.texts.chunks[i].String())
		loaded.texts.chunks[i] = read.table.texts.chunks[i]
	}
	mcptest.Equal(t, "the same contents", reflect.DeepEqual(loaded, read.table.contents), true)
	// A new field must be added to values or lists.
	mcptest.Equal(t, "fields", reflect.TypeFor[contents]().NumField()+reflect.TypeFor[packedRows]().NumField(), 21)

	// A row that only the index has shows that the capture is not read.
	loaded.tallies[0].Name = "from the index"
	mcptest.Equal(t, "saving", loaded.saveIndex(index, stamp, read.store.Len()), nil)
	again := openIndexed(t, path, index)
	mcptest.Equal(t, "the listener", again.Tallies()[0].Name, "from the index")
	mcptest.DeepEqual(t, "the log", again.All.State(), read.All.State())
	mcptest.DeepEqual(t, "the timeline", again.Exchanges.State(), read.Exchanges.State())

	damaged := mcptest.Must(os.ReadFile(index))
	damaged[len(damaged)/2]++
	mcptest.WriteFile(t, index, string(damaged))
	mcptest.Equal(t, "with a damaged index", openIndexed(t, path, index).Tallies()[0].Name, "deny")

	RemoveStaleIndex(index)
	_, _, err = loadIndex(index, stamp)
	mcptest.Equal(t, "the rebuilt index", err, nil)
	grown := mcptest.Must(capture.Create(path))
	grown.Append(capture.Record{Kind: capture.KindStderr, Raw: []byte("later")})
	mcptest.Equal(t, "closing", grown.Close(), nil)
	RemoveStaleIndex(index)
	_, err = os.Stat(index)
	mcptest.Equal(t, "the index of a changed capture is removed", os.IsNotExist(err), true)
}
