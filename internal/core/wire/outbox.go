package wire

import (
	"io"
	"slices"
	"sync"
)

// Outbox writes lines in order without making its callers wait, so that a peer
// that has stopped reading blocks nothing else.
type Outbox struct {
	mu      sync.Mutex
	sink    io.Writer
	queue   []queuedLine
	writing bool
	idle    sync.Cond
}

type queuedLine struct {
	raw  []byte
	done chan error
}

// NewOutbox returns an outbox that writes to sink.
func NewOutbox(sink io.Writer) *Outbox {
	outbox := &Outbox{sink: sink}
	outbox.idle.L = &outbox.mu
	return outbox
}

// Put queues a line. The channel gets the result of writing it.
func (o *Outbox) Put(raw []byte) <-chan error {
	done := make(chan error, 1)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.queue = append(o.queue, queuedLine{raw, done})
	if !o.writing {
		o.writing = true
		go o.drain()
	}
	return done
}

func (o *Outbox) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) > 0 {
		lines := o.queue
		o.queue = nil
		o.mu.Unlock()
		for _, line := range lines {
			_, err := o.sink.Write(append(slices.Clip(line.raw), '\n'))
			line.done <- err
		}
		o.mu.Lock()
	}
	o.writing = false
	o.idle.Broadcast()
}

// Wait returns when every queued line has been written or has failed.
func (o *Outbox) Wait() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.writing {
		o.idle.Wait()
	}
}
