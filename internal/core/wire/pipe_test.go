package wire

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"testing"
)

func TestAPipeOutboxKeepsLinesWholeAndNeverWaits(t *testing.T) {
	peer, pipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = peer.Close() }()
	outbox := NewPipeOutbox(pipe)
	var want []byte
	var results []<-chan error
	// Nothing reads yet, so the pipe fills in the middle of a line.
	for i := range 100 {
		line := fmt.Appendf(nil, "%9999d", i)
		want = append(append(want, line...), '\n')
		results = append(results, outbox.PutNow(line))
	}
	got := make([]byte, len(want))
	if _, err := io.ReadFull(peer, got); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the lines did not arrive as they were put: %v", err)
	}
	for _, result := range results {
		if err := <-result; err != nil {
			t.Error(err)
		}
	}
	outbox.Wait()
	_ = pipe.Close()
	if err := <-outbox.PutNow([]byte("late")); err == nil {
		t.Error("a closed pipe took a line")
	}
}
