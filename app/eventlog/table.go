package eventlog

import (
	"sync"
	"sync/atomic"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/chunked"
	"mcploupe/internal/base/secret"
)

// table turns records into rows. One goroutine adds to it, and reads it freely. It holds
// mu only to store what it has worked out, so that other readers never wait for long.
type table struct {
	secrets atomic.Pointer[secret.Set]

	mu sync.Mutex
	packedRows
	// open has the connection of each row that is pending.
	open        map[int]string
	lastRequest int64
	bursts      chunked.List[burst]

	traced  bool
	notable []int64
	tallies []Tally
}

// burst is a stretch of time in which some request was always open.
type burst struct{ start, end instant }

func newTable() *table {
	t := &table{open: map[int]string{}}
	t.secrets.Store(new(secret.Set))
	return t
}

// add takes in the next record, and appends the indexes of the rows that it made
// or changed. The first is the row that the record belongs to.
func (t *table) add(changed []int, entry *Entry) []int {
	index, linked := 0, false
	if entry.Exchange != 0 {
		index, linked = t.find(entry.Exchange)
	}
	switch {
	case linked && isStep(entry.Kind):
		t.addStep(index, entry)
		return append(changed, index)
	case linked && (entry.messages == nil || entry.messages[0].Kind != jsonrpc.Notification):
		t.addToRow(index, entry)
		return append(changed, index)
	}
	t.addRow(entry)
	changed = append(changed, t.len()-1)
	if _, pending := t.open[index]; linked && pending && entry.messages != nil {
		row := t.head(index)
		t.noteProgress(&row, &entry.messages[0], entry.Time)
		t.lockAt(entry)
		defer t.mu.Unlock()
		t.replace(index, &row)
		return append(changed, index)
	}
	switch entry.Kind {
	case capture.KindEvent:
		t.addStep(t.len()-1, entry)
	case capture.KindDisconnect:
		return t.failOpen(changed, entry.Connection)
	}
	return changed
}

// lockAt takes the lock, and has the burst that is going on last until the entry.
func (t *table) lockAt(entry *Entry) {
	if t.mu.Lock(); len(t.open) > 0 {
		t.bursts.At(t.bursts.Len() - 1).end = instantOf(entry.Time)
	}
}

func (t *table) addRow(entry *Entry) {
	row := Row{Position: entry.position, Seq: entry.Seq, Time: entry.Time, Kind: entry.Kind, Dir: entry.Dir, HasFault: entry.Fault != ""}
	t.describe(&row, entry)
	t.lockAt(entry)
	defer t.mu.Unlock()
	if row.Status == Pending {
		if len(t.open) == 0 {
			t.bursts.Append(burst{instantOf(entry.Time), instantOf(entry.Time)})
		}
		if row.burst, t.open[t.len()] = t.bursts.Len(), entry.Connection; row.Dir == capture.ToServer {
			t.lastRequest = row.Seq
		}
	}
	t.put(t.len(), &row)
}

func (t *table) addToRow(index int, entry *Entry) {
	row := t.head(index)
	row.HasFault = row.HasFault || entry.Fault != ""
	t.update(&row, entry)
	t.lockAt(entry)
	defer t.mu.Unlock()
	t.addMore(index, entry.position)
	t.replace(index, &row)
}

func (t *table) replace(index int, row *Row) {
	if t.put(index, row); row.Status != Pending {
		delete(t.open, index)
	}
}

// failOpen ends the requests that a connection left open.
func (t *table) failOpen(changed []int, connection string) []int {
	for index, owner := range t.open {
		if owner == connection {
			row := t.head(index)
			row.Status, row.Summary = Failed, "never answered"
			t.mu.Lock()
			t.replace(index, &row)
			t.mu.Unlock()
			changed = append(changed, index)
		}
	}
	return changed
}
