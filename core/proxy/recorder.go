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
	// recordDelay batches records, so that writing them does not compete with each round trip.
	recordDelay = 25 * time.Millisecond
	// maxBacklog bounds the bytes that wait to be recorded. Each entry counts as entryBytes more.
	maxBacklog = 128 << 20
	entryBytes = 256
	// maxBatch is how many packets share a write.
	maxBatch = 256
	// maxSpare is the largest capacity of a backlog that is kept for reuse.
	maxSpare = 4096
)

// recorder writes records in order, in the background, so that forwarding does not wait for the disk.
type recorder struct {
	store  *capture.Store
	failed func(error)

	// writing is held while entries are written, and guards what they share.
	writing sync.Mutex
	warned  bool
	// frames and spare are reused buffers.
	frames []wire.Frame
	spare  []entry

	mu      sync.Mutex
	backlog []entry
	bytes   int
}

// entry is one of three things: a function that writes records, a conversation's packet, or a count of lost records.
type entry struct {
	arrived time.Time
	write   func(arrived time.Time)

	conversation *conversation
	dir          capture.Direction
	packet       wire.Packet

	lost int64
}

// later queues the recording of size bytes.
func (r *recorder) later(size int, write func(arrived time.Time)) { r.queue(size, entry{write: write}) }

// queue adds an entry without waiting. If the backlog is full, the entry is counted as lost.
func (r *recorder) queue(size int, next entry) {
	next.arrived = time.Now()
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.backlog) == 0 {
		time.AfterFunc(recordDelay, r.flush)
	}
	switch last := len(r.backlog) - 1; {
	case r.bytes < maxBacklog:
		r.backlog = append(r.backlog, next)
		r.bytes += size + entryBytes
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
	r.backlog, r.spare = r.spare, nil
	r.bytes = 0
	r.mu.Unlock()
	for rest := backlog; len(rest) > 0; {
		written := r.writeNext(rest)
		rest = rest[written:]
		r.warnOnce()
	}
	clear(backlog)
	if cap(backlog) <= maxSpare {
		r.spare = backlog[:0]
	}
	write()
	r.warnOnce()
}

// writeNext writes one or more leading entries, and returns their number.
func (r *recorder) writeNext(entries []entry) int {
	switch first := &entries[0]; {
	case first.conversation != nil:
		return r.writePackets(entries)
	case first.lost > 0:
		const reason = "the traffic came faster than it could be recorded"
		r.store.Append(capture.Record{Time: first.arrived, Kind: capture.KindGap, Lost: first.lost, Error: reason})
	default:
		first.write(first.arrived)
	}
	return 1
}

// writePackets records the leading packets of one conversation with one write, and returns their number.
func (r *recorder) writePackets(entries []entry) int {
	c := entries[0].conversation
	frames := r.frames[:0]
	for i := 0; i < min(len(entries), maxBatch) && entries[i].conversation == c; i++ {
		entries[i].packet.Time = entries[i].arrived
		frames = append(frames, c.link.Read(entries[i].dir, entries[i].packet))
		// Do not batch across a handshake: its end sets the session of later records.
		if c.handshake != "" || slices.ContainsFunc(frames[i].Messages, isInitialize) {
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

func isInitialize(message wire.Message) bool { return message.Method == schema.MethodInitialize }

func (r *recorder) flush() { r.now(func() {}) }

// warnOnce reports the first failure to record.
func (r *recorder) warnOnce() {
	if r.store == nil || r.warned {
		return
	}
	if err := r.store.Err(); err != nil {
		r.warned = true
		r.failed(err)
	}
}
