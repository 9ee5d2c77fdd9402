package proxy

import (
	"slices"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/core/wire"
)

const (
	// recordDelay gathers records, so that writing them does not compete with each round trip.
	recordDelay = 25 * time.Millisecond
	// maxBacklog bounds the bytes that wait to be recorded. Each entry counts as entryBytes more.
	maxBacklog = 128 << 20
	entryBytes = 256
	// maxRun is how many packets share a write, and maxSpare how long a queue is worth keeping.
	maxRun   = 256
	maxSpare = 4096
)

// recorder writes records in order, away from the path that bytes take.
type recorder struct {
	store  *capture.Store
	failed func(error)

	// writing is held while entries are written, and guards what they share.
	writing sync.Mutex
	warned  bool
	// frames and spare are memory that is used again.
	frames []wire.Frame
	spare  []entry

	mu      sync.Mutex
	backlog []entry
	bytes   int
}

// entry writes records, or is a packet of a conversation, or else stands for records that found no room.
type entry struct {
	arrived time.Time
	write   func(arrived time.Time)

	of     *conversation
	dir    capture.Direction
	packet wire.Packet

	lost int64
}

// later queues the recording of size bytes.
func (r *recorder) later(size int, write func(arrived time.Time)) { r.queue(size, entry{write: write}) }

// queue never waits: with no room, there is a gap.
func (r *recorder) queue(size int, next entry) {
	next.arrived = time.Now()
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.backlog) == 0 {
		time.AfterFunc(recordDelay, r.flush)
	}
	switch last := len(r.backlog) - 1; {
	case r.bytes < maxBacklog:
		r.backlog, r.bytes = append(r.backlog, next), r.bytes+size+entryBytes
	case r.backlog[last].lost > 0:
		r.backlog[last].lost++
	default:
		r.backlog = append(r.backlog, entry{arrived: next.arrived, lost: 1})
	}
}

// now writes what is queued, and then calls write.
func (r *recorder) now(write func()) {
	r.writing.Lock()
	defer r.writing.Unlock()
	r.mu.Lock()
	backlog := r.backlog
	r.backlog, r.bytes, r.spare = r.spare, 0, nil
	r.mu.Unlock()
	for rest := backlog; len(rest) > 0; r.check() {
		switch first := &rest[0]; {
		case first.of != nil:
			rest = rest[r.writePackets(rest):]
			continue
		case first.lost > 0:
			r.store.Append(capture.Record{Time: first.arrived, Kind: capture.KindGap, Lost: first.lost, Error: "the traffic came faster than it could be recorded"})
		default:
			first.write(first.arrived)
		}
		rest = rest[1:]
	}
	if clear(backlog); cap(backlog) <= maxSpare {
		r.spare = backlog[:0]
	}
	write()
	r.check()
}

// writePackets records the leading packets of one conversation with one write, and returns their number.
func (r *recorder) writePackets(entries []entry) int {
	c, frames := entries[0].of, r.frames[:0]
	for i := 0; i < min(len(entries), maxRun) && entries[i].of == c; i++ {
		entries[i].packet.Time = entries[i].arrived
		frames = append(frames, c.link.Read(entries[i].dir, entries[i].packet))
		// The end of a handshake names the session of the records after it.
		if c.handshake != "" || slices.ContainsFunc(frames[i].Messages, func(message wire.Message) bool { return message.Method == schema.MethodInitialize }) {
			break
		}
	}
	c.link.RecordFrames(frames)
	for i := range frames {
		c.learn(&frames[i])
	}
	clear(frames)
	r.frames = frames
	return len(frames)
}

func (r *recorder) flush() { r.now(func() {}) }

func (r *recorder) check() {
	if r.store == nil || r.warned {
		return
	}
	if err := r.store.Err(); err != nil {
		r.warned = true
		r.failed(err)
	}
}
