package cli

import (
	"context"
	"fmt"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
)

func (c *console) warnIfInterrupted(store *capture.Store) {
	if store.Interrupted() {
		c.warn(store.Path() + " did not end cleanly, so its last records may be missing.")
	}
}

// openCapture opens a capture, and warns if records are damaged or lost.
func (c *console) openCapture(ctx context.Context, path string) (*capture.Store, error) {
	store, err := capture.Open(path)
	if err != nil {
		return nil, err
	}
	c.warnIfInterrupted(store)
	var missing missingRecords
	for i := int64(1); i <= store.Len() && ctx.Err() == nil; i++ {
		record, _ := store.Record(i) // the reading that follows reports a failure
		missing.add(&record)
	}
	c.warnIfMissing(path, missing)
	return store, nil
}

// missingRecords counts the records of a capture that are damaged or lost.
type missingRecords struct{ count int64 }

func (m *missingRecords) add(record *capture.Record) {
	m.count += record.Lost
	if record.Kind == capture.KindUnreadable {
		m.count++
	}
}

func (c *console) warnIfMissing(path string, missing missingRecords) {
	if missing.count > 0 {
		count := human.Count(missing.count, "record")
		c.warn(fmt.Sprintf("%s is missing %s (damaged or lost). Run `mcploupe show` to see where.", path, count))
	}
}
