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
	// keptString is as much of a string as a row needs, before and after it is masked.
	keptString = 16 << 10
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
	if e.messages, _, _ = jsonrpc.Parse(raw); e.messages == nil {
		e.messages = []jsonrpc.Message{jsonrpc.Peek(raw)}
	}
}

// reply picks the response to id out of a batch.
func (e *Entry) reply(id string) *jsonrpc.Message {
	if len(e.messages) == 1 {
		return &e.messages[0]
	}
	at := slices.IndexFunc(e.messages, func(message jsonrpc.Message) bool { return rawjson.Plain([]byte(message.ID)) == id })
	return &e.messages[max(at, 0)]
}

// block is entries in order, or one that could not be read.
type block struct {
	entries []Entry
	last    int64
	err     error
}

// readBlocks yields the records after a position that the store has now, with their long strings
// cut short in their messages. It reads ahead on another goroutine. A block is valid until the next.
func readBlocks(store *capture.Store, after int64) iter.Seq[block] {
	return func(yield func(block) bool) {
		const ahead = 1
		blocks, stop := make(chan block, ahead), make(chan struct{})
		defer close(stop)
		go func() {
			defer close(blocks)
			last := store.Len()
			if last-after > 4*blockRecords {
				giveWay()
			}
			records := make([]capture.Record, min(blockRecords, last-after))
			var ring [ahead + 2][]Entry
			for turn := 0; after < last; turn = (turn + 1) % len(ring) {
				next := readBlock(store, after, records[:min(int64(len(records)), last-after)], ring[turn])
				if next.err != nil && len(records) > 1 {
					records = records[:1] // to find which of them cannot be read
					next = readBlock(store, after, records, ring[turn])
				}
				select {
				case blocks <- next:
					ring[turn], after = next.entries, next.last
				case <-stop:
					return
				}
			}
		}()
		for next := range blocks {
			if !yield(next) {
				return
			}
			clear(next.entries) // they may hold a large record
		}
	}
}

func readBlock(store *capture.Store, after int64, records []capture.Record, room []Entry) block {
	count, err := store.ReadRecords(after+1, records)
	if count == 0 {
		return block{entries: room[:0], last: after + 1, err: err}
	}
	entries := slices.Grow(room[:0], count)[:count]
	for i := range entries {
		entry := &entries[i]
		if entry.Record, entry.position = records[i], after+1+int64(i); entry.Kind == capture.KindMessage {
			entry.parse(rawjson.Abridge(entry.Raw, keptString))
		}
	}
	clear(records[:count])
	return block{entries: entries, last: after + int64(count)}
}
