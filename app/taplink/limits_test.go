package taplink

import (
	"io"
	"net"
	"testing"

	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

func TestAPeerThatNeverReadsIsHungUpOn(t *testing.T) {
	near, far := net.Pipe()
	s := newSocket(near)
	line := make([]byte, 1<<20)
	mcptest.WithinBudget(t, 32<<20, func() {
		for range wire.MaxBacklog >> 20 {
			s.outbox.Put(line)
		}
		s.send(message{ID: 1})
		s.receive(func(message) {})
	})
	_, err := far.Read(line)
	mcptest.Equal(t, "what the peer reads", err, io.EOF)
}
