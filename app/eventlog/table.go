package eventlog

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/human"
	"mcploupe/internal/mcpheader"
	"mcploupe/internal/rawjson"
	"mcploupe/internal/secret"
)

const maxSummary = 200

// Table turns records into rows.
type Table struct {
	Rows    []Row
	Secrets secret.Set
	// open has the connection of each row that is pending.
	open        map[int]string
	lastRequest int64
	bursts      []burst

	traced  bool
	notable []int64
	tallies []Tally
}

// burst is a stretch of time in which some request was always open.
type burst struct{ start, end time.Time }

// Entry is a record, parsed ahead of being added.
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
		if entry.messages, _, _ = jsonrpc.Parse(record.Raw); entry.messages == nil {
			entry.messages = []jsonrpc.Message{jsonrpc.Peek(record.Raw)}
		}
	}
	return entry, err
}

// Find returns the index of the row that an exchange began.
func (t *Table) Find(exchange int64) (int, bool) {
	return slices.BinarySearchFunc(t.Rows, exchange, func(row Row, seq int64) int { return cmp.Compare(row.Seq, seq) })
}

// Add takes in the next record, and returns the indexes of the rows that it
// made or changed. The first is the row that the record belongs to.
func (t *Table) Add(entry Entry) []int {
	if t.open == nil {
		t.open = map[int]string{}
	}
	index, linked := t.Find(entry.Exchange)
	ownRow := entry.messages != nil && entry.messages[0].Kind == jsonrpc.Notification
	if len(t.open) > 0 {
		t.bursts[len(t.bursts)-1].end = entry.Time
	}
	if linked && isStep(entry.Kind) {
		t.addStep(&t.Rows[index], entry)
		return []int{index}
	}
	if linked && !ownRow {
		row := &t.Rows[index]
		row.More, row.Flawed = append(row.More, entry.position), row.Flawed || entry.Fault != ""
		if t.update(row, entry); row.Status != Pending {
			delete(t.open, index)
		}
		return []int{index}
	}

	row := Row{Position: entry.position, Seq: entry.Seq, Time: entry.Time, Kind: entry.Kind, Dir: entry.Dir, Flawed: entry.Fault != ""}
	t.describe(&row, entry)
	if row.Status == Pending {
		if len(t.open) == 0 {
			t.bursts = append(t.bursts, burst{entry.Time, entry.Time})
		}
		row.burst = len(t.bursts)
	}
	t.Rows = append(t.Rows, row)
	changed := []int{len(t.Rows) - 1}
	switch {
	case row.Status == Pending:
		if t.open[changed[0]] = entry.Connection; row.Dir == capture.ToServer {
			t.lastRequest = row.Seq
		}
	case linked && t.Rows[index].Status == Pending:
		if t.noteProgress(&t.Rows[index], entry.messages[0], entry.Time); t.Rows[index].Status != Pending {
			delete(t.open, index)
		}
		changed = append(changed, index)
	case entry.Kind == capture.KindDisconnect:
		for index, connection := range t.open {
			if connection == entry.Connection {
				t.Rows[index].Status, t.Rows[index].Summary = Failed, "never answered"
				delete(t.open, index)
				changed = append(changed, index)
			}
		}
	}
	return changed
}

// line masks before it cuts, so that no half of a credential is left.
func (t *Table) line(text string) string {
	return human.Line(t.Secrets.Text(human.Cut(text, 8<<10)), maxSummary)
}

func (t *Table) describe(row *Row, entry Entry) {
	row.Method = t.line(string(entry.Kind))
	summary := string(entry.Raw[:min(len(entry.Raw), 8<<10)])
	process := cmp.Or(entry.Process, new(capture.Process))
	switch entry.Kind {
	case capture.KindMessage:
		summary = t.describeMessage(row, entry)
	case capture.KindNoise:
		if row.Method = "not JSON-RPC"; entry.EOL != "" && entry.Dir == capture.ToClient {
			row.Method += " on stdout"
		}
		summary, row.Size = cmp.Or(summary, "(a blank line)"), int64(len(entry.Raw))
	case capture.KindConnect:
		row.Method, row.Name = "connecting,", t.line(entry.Note)
	case capture.KindDisconnect:
		row.Method, summary = "disconnected", entry.Note
	case capture.KindProcess:
		row.Method, summary = "process started", "pid "+strconv.Itoa(process.PID)
	case capture.KindExit:
		if row.Method, summary = "process ended", "by "+process.Signal; process.ExitStatus != nil {
			summary = "with status " + strconv.Itoa(*process.ExitStatus)
		}
	case capture.KindHTTPRequest:
		row.Method, row.Dir = "HTTP "+t.line(cmp.Or(entry.HTTP, new(capture.HTTP)).Method), capture.ToServer
	case capture.KindEvent:
		row.Method = t.line(EventTitle(entry.Event))
		t.addStep(row, entry)
		return
	case capture.KindAuth:
		row.Method, row.Name, row.Status = "sign-in:", t.line(entry.Method), Pending
	case capture.KindGap:
		row.Method, summary = "gap in the capture", human.Count(entry.Lost, "record")+" lost: "+entry.Error
	}
	if entry.Error != "" {
		row.Status = Failed
	}
	row.Summary = t.line(cmp.Or(summary, entry.Error, entry.Fault))
}

func (t *Table) describeMessage(row *Row, entry Entry) (summary string) {
	message := entry.messages[0]
	subject, _ := mcpheader.Subject(message.Method, message.Params)
	row.Role, row.Method, row.Name, row.ID = message.Kind, t.line(message.Method), t.line(subject), t.line(rawjson.Plain([]byte(message.ID)))
	switch {
	case len(entry.messages) > 1:
		row.Name = fmt.Sprintf("and %d more in a batch", len(entry.messages)-1)
	case message.Kind == jsonrpc.Response:
		row.Method = "reply to no request"
	}
	if message.Kind == jsonrpc.Request && message.Malformed == "" {
		row.Status = Pending
	}
	if entry.Fault != "" {
		return entry.Fault
	}
	return summarizeCall(message)
}

func (t *Table) noteProgress(row *Row, notification jsonrpc.Message, at time.Time) {
	switch notification.Method {
	case schema.NotifyProgress:
		var progress schema.Progress
		if rawjson.Decode(notification.Params, &progress) == nil && progress.Total > 0 {
			row.Progress = float32(progress.Progress / progress.Total)
			row.Summary = fmt.Sprintf("at %.0f%%", 100*row.Progress)
		}
	case schema.NotifyAcknowledged:
		row.Status, row.Summary = OK, "listening"
	case schema.NotifyCancelled:
		row.Status, row.Duration = Cancelled, at.Sub(row.Time)
	}
}

func (t *Table) update(row *Row, entry Entry) {
	switch {
	case entry.Kind == capture.KindAuth:
		if row.Status, row.Summary, row.Duration = OK, t.line(cmp.Or(entry.Error, entry.Note)), entry.Time.Sub(row.Time); entry.Outcome != capture.OutcomeOK {
			row.Status = Failed
		}
	case row.Kind == capture.KindAuth: // its closing record judges its requests
	case entry.Kind == capture.KindHTTPResponse && row.Role != jsonrpc.Request:
		t.updateFromHTTP(row, entry)
	case entry.Kind == capture.KindHTTPBody && entry.Error != "":
		row.Status, row.Summary = Failed, t.line(entry.Error)
	case entry.Kind == capture.KindNote && entry.Fault != "" && !row.Status.IsFailure():
		row.Summary = t.line(entry.Fault)
	case entry.Kind == capture.KindMessage && row.Status != Pending && row.Role == jsonrpc.Request && entry.Fault != "":
		row.Summary, row.Size = t.line(row.Summary+" (a late reply came)"), int64(len(entry.Raw))
	case row.Status != Pending:
	case entry.Kind == capture.KindMessage:
		status, summary := summarizeReply(row.Method, entry.reply(row.ID))
		if entry.Fault != "" && entry.messages[0].Raw == nil {
			status, summary = Failed, entry.Fault
		}
		row.Status, row.Summary, row.Size, row.Duration = status, t.line(summary), int64(len(entry.Raw)), entry.Time.Sub(row.Time)
	case entry.Kind == capture.KindAbandoned:
		row.Duration = entry.Time.Sub(row.Time)
		switch entry.Outcome {
		case capture.OutcomeCancelled:
			row.Status = Cancelled
		case capture.OutcomeTimeout:
			row.Status = TimedOut
		default:
			row.Status, row.Summary = Failed, t.line(entry.Error)
		}
	}
}

// reply picks the response to id out of a batch.
func (e Entry) reply(id string) jsonrpc.Message {
	at := slices.IndexFunc(e.messages, func(message jsonrpc.Message) bool { return rawjson.Plain([]byte(message.ID)) == id })
	return e.messages[max(at, 0)]
}

func (t *Table) updateFromHTTP(row *Row, entry Entry) {
	switch {
	case entry.HTTP == nil:
		row.Status, row.Summary = Failed, t.line(entry.Error)
	case row.Kind == capture.KindHTTPRequest:
		// A server may refuse the GET stream and DELETE, so neither is a failure.
		row.Summary, row.Duration = human.Status(entry.HTTP.Status), entry.Time.Sub(row.Time)
	case entry.HTTP.Status/100 != 2:
		row.Status, row.Summary = Failed, "HTTP "+human.Status(entry.HTTP.Status)
	}
}
