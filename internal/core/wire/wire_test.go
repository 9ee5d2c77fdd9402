package wire

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"mcploupe/core/capture"
)

func TestLinesAreTheSameHoweverTheyArrive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const buffer = 64 << 10
		limit := rapid.SampledFrom([]int{3, buffer - 1, buffer, 2 * buffer}).Draw(t, "limit")
		var input []byte
		for range rapid.IntRange(0, 6).Draw(t, "lines") {
			input = append(input, strings.Repeat("x", rapid.SampledFrom([]int{0, 1, limit - 1, limit, limit + 1, 3 * limit}).Draw(t, "length"))...)
			input = append(input, rapid.SampledFrom([]string{"", "\n", "\r\n"}).Draw(t, "ending")...)
		}
		var got, want []Packet
		for line := range bytes.Lines(input) {
			want = append(want, Line(line, limit))
		}
		source := io.Reader(bytes.NewReader(input))
		if rapid.Bool().Draw(t, "in halves") {
			source = iotest.DataErrReader(iotest.HalfReader(source))
		}
		ReadLines(source, limit, func(packet Packet) { got = append(got, packet) })
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %d lines, want %d, or they differ", len(got), len(want))
		}
	})
}

func TestLinesAreInTheFileWhenDeliveredAndWaitForNoMore(t *testing.T) {
	store, err := capture.Create(filepath.Join(t.TempDir(), "c.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = store.Close() }()
	link := NewLink(store, DefaultMaxMessage)
	source, server := io.Pipe()
	go func() {
		_, _ = io.WriteString(server, `{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n"+
			`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`+"\nhalf")
	}()
	var got []string
	link.ObserveLines(capture.ToClient, source, func(frame Frame) {
		record, err := store.Record(frame.Seq)
		got = append(got, fmt.Sprint(record.Seq, record.Exchange, store.Len(), err))
		if len(got) == 2 {
			_ = server.Close()
		}
	})
	if want := []string{"1 1 2 <nil>", "2 1 2 <nil>", "3 0 3 <nil>"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
