package eventlog

import (
	"iter"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
)

const (
	// blockRecords is how many records are read and added at a time.
	blockRecords = 512
	// blocksAhead is how many blocks may be read before they are needed.
	blocksAhead = 1
	// maxRowString is as much of a string as a row needs, before and after it is masked.
	maxRowString = 16 << 10
)

// Entry is a record with its messages.
type Entry struct {
	capture.Record
	position int64
	messages []jsonrpc.Message
}

// Read reads and parses the record at a position.
func Read(store *capture.Store, position int64) (Entry, error) {
	record, err := store.Record(position)
	entry := Entry{Record: record, position: position}
	if record.Kind == capture.KindMessage {
		entry.parse(record.Raw)
	}
	return entry, err
}

func (e *Entry) parse(raw []byte) {
	e.messages, _, _ = jsonrpc.Parse(raw)
	if e.messages == nil {
		e.messages = []jsonrpc.Message{jsonrpc.Peek(raw)}
	}
}

// reply picks the response to id out of a batch.
func (e *Entry) reply(id string) *jsonrpc.Message {
	if len(e.messages) == 1 {
		return &e.messages[0]
	}
	at := slices.IndexFunc(e.messages, func(message jsonrpc.Message) bool {
		return rawjson.Plain([]byte(message.ID)) == id
	})
	return &e.messages[max(at, 0)]
}

// block holds consecutive entries, or the error of one that could not be read.
type block struct {
	entries []Entry
	last    int64
	err     error
}

// readBlocks yields the store's current records after a position, with long strings in their
// messages cut short. It reads ahead on another goroutine. A block is valid until the next.
func readBlocks(store *capture.Store, after int64) iter.Seq[block] {
	return func(yield func(block) bool) {
		blocks := make(chan block, blocksAhead)
		stop := make(chan struct{})
		defer close(stop)
		go sendBlocks(store, after, blocks, stop)
		for next := range blocks {
			if !yield(next) {
				return
			}
			clear(next.entries) // they may hold a large record
		}
	}
}

// sendBlocks reads blocks until the store's current end or until stop is closed, and then closes blocks.
func sendBlocks(store *capture.Store, after int64, blocks chan<- block, stop <-chan struct{}) {
	defer close(blocks)
	last := store.Len()
	records := make([]capture.Record, min(blockRecords, last-after))
	// Besides the blocks in the channel, one is being filled and one is in use.
	var ring [blocksAhead + 2][]Entry
	for slot := 0; after < last; slot = (slot + 1) % len(ring) {
		next := readBlock(store, after, records[:min(int64(len(records)), last-after)], ring[slot])
		if next.err != nil && len(records) > 1 {
			records = records[:1] // to find which of them cannot be read
			next = readBlock(store, after, records, ring[slot])
		}
		select {
		case blocks <- next:
			ring[slot] = next.entries
			after = next.last
		case <-stop:
			return
		}
	}
}

func readBlock(store *capture.Store, after int64, records []capture.Record, buffers []Entry) block {
	count, err := store.ReadRecords(after+1, records)
	if count == 0 {
		return block{entries: buffers[:0], last: after + 1, err: err}
	}
	entries := slices.Grow(buffers[:0], count)[:count]
	for i := range entries {
		entry := &entries[i]
		entry.Record = records[i]
		entry.position = after + 1 + int64(i)
		if entry.Kind == capture.KindMessage {
			entry.parse(rawjson.Abridge(entry.Raw, maxRowString))
		}
	}
	clear(records[:count])
	return block{entries: entries, last: after + int64(count)}
}
