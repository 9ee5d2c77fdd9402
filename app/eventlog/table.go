package eventlog

import (
	"cmp"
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
	mu      sync.Mutex
	*contents
}

// contents is all that a table has worked out. An index stores it.
type contents struct {
	clients clientNames
	packedRows
	// pending has the connection of each row that awaits a response.
	pending     map[int]string
	lastRequest int64
	periods     chunked.List[packedPeriod]
	failed      bitset
	// firstClient is the first name that a client gave.
	firstClient    string
	severalClients bool

	traced     bool
	notable    []int64
	tallies    []Tally
	tracing    Tracing
	dispatched map[capture.Event]bool
	// hasOwnSteps says that some step did not come from an adapter.
	hasOwnSteps bool
}

func newTable() *table {
	t := &table{contents: newContents()}
	t.secrets.Store(new(secret.Set))
	return t
}

func newContents() *contents {
	c := &contents{pending: map[int]string{}, dispatched: map[capture.Event]bool{}}
	c.clients.byConnection = map[string]string{}
	return c
}

// add takes in the next record, and appends the indexes of the rows that it made
// or changed. The first is the row that the record belongs to.
func (t *table) add(changed []int, entry *Entry) []int {
	if entry.Kind == capture.KindAdapter {
		t.noteAdapter(entry)
	}
	var index int
	var linked bool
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
	if _, pending := t.pending[index]; linked && pending && entry.messages != nil {
		row := t.rowFields(index)
		t.noteProgress(&row, &entry.messages[0], entry.Time)
		t.lockAndExtendPeriod(entry)
		defer t.mu.Unlock()
		t.replace(index, &row)
		return append(changed, index)
	}
	switch entry.Kind {
	case capture.KindEvent:
		t.addStep(t.len()-1, entry)
	case capture.KindDisconnect:
		delete(t.clients.byConnection, entry.Connection)
		return t.failOpen(changed, entry)
	}
	return changed
}

// lockAndExtendPeriod takes the lock. While a request is pending, it extends the current period to the entry's time.
func (t *table) lockAndExtendPeriod(entry *Entry) {
	t.mu.Lock()
	if len(t.pending) > 0 {
		t.markBusy(entry.Time)
	}
}

func (t *table) addRow(entry *Entry) {
	row := Row{
		Position: entry.position, Seq: entry.Seq, Time: entry.Time,
		Kind: entry.Kind, Dir: entry.Dir, HasFault: entry.Fault != "",
	}
	t.describe(&row, entry)
	if row.Role == jsonrpc.Request {
		row.Client = t.clientOf(entry)
	}
	t.lockAndExtendPeriod(entry)
	defer t.mu.Unlock()
	if inTimeline(&row) || row.Status == Pending {
		t.markBusy(entry.Time)
	}
	t.firstClient = cmp.Or(t.firstClient, row.Client)
	t.severalClients = t.severalClients || row.Client != "" && row.Client != t.firstClient
	t.failed.set(t.len(), row.Status.IsFailure())
	if row.Status == Pending {
		t.pending[t.len()] = entry.Connection
		if row.Dir == capture.ToServer {
			t.lastRequest = row.Seq
		}
	}
	t.put(t.len(), &row)
}

func (t *table) addToRow(index int, entry *Entry) {
	row := t.rowFields(index)
	row.HasFault = row.HasFault || entry.Fault != ""
	t.update(&row, entry)
	t.lockAndExtendPeriod(entry)
	defer t.mu.Unlock()
	t.addMore(index, entry.position)
	if entry.HTTP != nil && entry.HTTP.Timing != nil {
		t.setTiming(index, httpTiming{Timing: *entry.HTTP.Timing, firstByte: entry.Time.Sub(row.Time)})
	}
	t.replace(index, &row)
}

func (t *table) replace(index int, row *Row) {
	t.put(index, row)
	t.failed.set(index, row.Status.IsFailure())
	if row.Status != Pending {
		delete(t.pending, index)
	}
}

// failOpen fails the requests that a connection left pending.
func (t *table) failOpen(changed []int, disconnect *Entry) []int {
	for index, owner := range t.pending {
		if owner == disconnect.Connection {
			row := t.rowFields(index)
			row.fail("no response")
			row.Duration = disconnect.Time.Sub(row.Time)
			t.mu.Lock()
			t.replace(index, &row)
			t.mu.Unlock()
			changed = append(changed, index)
		}
	}
	return changed
}
