package wire

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"
)

func TestAnOutboxIsBoundedAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		peer, sink := io.Pipe()
		outbox := NewOutbox(sink)
		refusals := 0
		outbox.OnFull = func() { refusals++ }
		line := make([]byte, 1<<20)
		for range MaxBacklog >> 20 {
			outbox.Put(line)
		}
		if err := <-outbox.Put(line); !errors.Is(err, ErrBacklog) || refusals != 1 {
			t.Errorf("past the limit: %v, after %d refusals", err, refusals)
		}

		ctx, cancel := context.WithCancel(t.Context())
		returned := make(chan string, 2)
		for name, ctx := range map[string]context.Context{"cancelled": ctx, "patient": t.Context()} {
			go func() {
				outbox.AwaitRoom(ctx)
				returned <- name
			}()
		}
		synctest.Wait()
		cancel()
		synctest.Wait()
		if len(returned) != 1 || <-returned != "cancelled" {
			t.Error("only the cancelled wait should have ended")
		}

		go func() { _, _ = io.Copy(io.Discard, peer) }()
		<-returned
		if err := <-outbox.Put(line); err != nil {
			t.Errorf("once the peer reads: %v", err)
		}
		_ = sink.Close()
	})
}
