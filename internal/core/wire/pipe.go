package wire

import (
	"os"
	"slices"
)

// maxJoined bounds the bytes that share a write.
const maxJoined = 64 << 10

// NewPipeOutbox returns an outbox for the writing end of an os.Pipe. Lines that wait together share a write.
func NewPipeOutbox(pipe *os.File) *Outbox {
	outbox := NewOutbox(pipe)
	outbox.pipe = pipe
	return outbox
}

// PutNow is Put for a line that no other is expected to join. If the pipe has room, it is written at once,
// which spares the handover to another goroutine. It never waits for the peer either.
func (o *Outbox) PutNow(raw []byte) <-chan error {
	o.mu.Lock()
	if o.pipe == nil || o.writing || len(raw) > maxJoined {
		o.mu.Unlock()
		return o.Put(raw)
	}
	defer o.mu.Unlock()
	done := make(chan error, 1)
	written := writeWithoutWaiting(o.pipe, append(slices.Clip(raw), '\n'))
	if written > len(raw) {
		done <- nil
	} else {
		o.add(queuedLine{raw[written:], done})
	}
	return done
}
