package wire

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
)

const (
	// MaxBacklog bounds the bytes that wait in an outbox. Each line counts as lineOverhead more.
	MaxBacklog   = 128 << 20
	lineOverhead = 256
	// highWater is the backlog at which AwaitRoom starts to wait.
	highWater = 16 << 20
)

// ErrBacklog is the result of a line that an outbox had no room for.
var ErrBacklog = fmt.Errorf("%d MiB of earlier messages have not been read", MaxBacklog>>20)

// Outbox writes lines in order without making its callers wait, so that a peer
// that has stopped reading blocks nothing else.
type Outbox struct {
	// OnFull, if set, is called by a Put that refuses its line.
	OnFull func()

	// pipe is the sink, if NewPipeOutbox made the outbox.
	pipe *os.File

	mu      sync.Mutex
	sink    io.Writer
	queue   []queuedLine
	writing bool
	// lines and backlog count what is queued or being written.
	lines, backlog int
	// drained is signaled when the backlog falls below highWater, and when writing ends.
	drained sync.Cond
}

type queuedLine struct {
	raw  []byte
	done chan error
}

// NewOutbox returns an outbox that writes to sink.
func NewOutbox(sink io.Writer) *Outbox {
	outbox := &Outbox{sink: sink}
	outbox.drained.L = &outbox.mu
	return outbox
}

// Put queues a line. The channel gets the result of writing it, or already holds ErrBacklog.
func (o *Outbox) Put(raw []byte) <-chan error {
	done := make(chan error, 1)
	queued := o.enqueue(queuedLine{raw, done})
	if !queued {
		done <- ErrBacklog
		if o.OnFull != nil {
			o.OnFull()
		}
	}
	return done
}

func (o *Outbox) enqueue(line queuedLine) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.backlog >= MaxBacklog {
		return false
	}
	o.add(line)
	return true
}

// add needs the lock.
func (o *Outbox) add(line queuedLine) {
	o.queue = append(o.queue, line)
	o.lines++
	o.backlog += len(line.raw) + lineOverhead
	if !o.writing {
		o.writing = true
		go o.drain()
	}
}

// takeLines removes the lines of the next write from the queue, and counts their bytes. It needs the lock.
func (o *Outbox) takeLines() (lines []queuedLine, size int) {
	count := 1
	size = len(o.queue[0].raw)
	for o.pipe != nil && count < len(o.queue) && size+len(o.queue[count].raw) <= maxJoined {
		size += len(o.queue[count].raw)
		count++
	}
	lines = o.queue[:count]
	o.queue = o.queue[count:]
	return lines, size
}

func (o *Outbox) write(lines []queuedLine, size int) {
	joined := make([]byte, 0, size+len(lines))
	for _, line := range lines {
		joined = append(joined, line.raw...)
		joined = append(joined, '\n')
	}
	_, err := o.sink.Write(joined)
	for _, line := range lines {
		line.done <- err
	}
	clear(lines)
}

func (o *Outbox) drain() {
	if o.pipe != nil {
		runtime.Gosched() // callers that are ready to run can add their lines to this write
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) > 0 {
		lines, size := o.takeLines()
		o.mu.Unlock()
		o.write(lines, size)
		o.mu.Lock()
		o.lines -= len(lines)
		wasHigh := o.backlog >= highWater
		o.backlog -= size + len(lines)*lineOverhead
		if wasHigh && o.backlog < highWater {
			o.drained.Broadcast()
		}
	}
	o.queue = nil
	o.writing = false
	o.drained.Broadcast()
}

// Len returns the number of lines that have yet to be written.
func (o *Outbox) Len() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.lines
}

// Full reports whether Put would refuse a line.
func (o *Outbox) Full() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.backlog >= MaxBacklog
}

// AwaitRoom returns when the backlog is well below its limit, or ctx ends. A caller that can afford to
// wait calls it before it takes on more work, which slows the source down to the pace of the peer.
func (o *Outbox) AwaitRoom(ctx context.Context) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.backlog < highWater {
		return
	}
	stopWatching := context.AfterFunc(ctx, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.drained.Broadcast()
	})
	defer stopWatching()
	for o.backlog >= highWater && ctx.Err() == nil {
		o.drained.Wait()
	}
}

// Wait returns when every queued line has been written or has failed.
func (o *Outbox) Wait() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.writing {
		o.drained.Wait()
	}
}
