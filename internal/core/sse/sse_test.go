package sse

import (
	"bytes"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"mcploupe/core/capture"
)

func readAll(source io.Reader, limit int) (events []Event, err error) {
	for reader := NewReader(source, limit); ; {
		event, err := reader.Next()
		if err != nil {
			return events, err
		}
		events = append(events, event)
	}
}

func TestFields(t *testing.T) {
	events, err := readAll(strings.NewReader("\uFEFF: ping\rid: 1\r\nretry: 5\ndata\n\n\nevent:x\ndata:  a\nretry: soon\nid: \x00\ndata:b\r\rdata: unfinished\n"), 100)
	want := []Event{
		{SSE: capture.SSE{Comments: []string{"ping"}}},
		{SSE: capture.SSE{ID: new("1"), RetryMS: new(int64(5))}, Data: []byte{}},
		{SSE: capture.SSE{Event: "x"}, Data: []byte(" a\nb")},
	}
	if !reflect.DeepEqual(events, want) || !errors.Is(err, io.EOF) {
		t.Errorf("got %+v, %v", events, err)
	}
}

func TestEndlessEventIsRefused(t *testing.T) {
	for _, stream := range []string{"data: " + strings.Repeat("x", 1<<20), strings.Repeat("data: x\n", 1<<10), strings.Repeat("id: 1\n", 1<<16)} {
		if _, err := readAll(strings.NewReader(stream), 100); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%.20q: error = %v", stream, err)
		}
	}
}

func FuzzPiecesDoNotMatter(f *testing.F) {
	f.Add([]byte("id: 1\r\ndata: a\r\r\n: c\n\n"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		whole, _ := readAll(bytes.NewReader(stream), 1<<10)
		pieces, _ := readAll(iotest.OneByteReader(bytes.NewReader(stream)), 1<<10)
		if !reflect.DeepEqual(whole, pieces) {
			t.Errorf("whole %+v, in pieces %+v", whole, pieces)
		}
	})
}
