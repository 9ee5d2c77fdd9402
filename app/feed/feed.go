package feed

import (
	"context"
	"slices"
	"sync"
	"time"

	"mcploupe/app/connection"
	"mcploupe/app/ui"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// A feed keeps this many of its newest rows. The event log has them all.
const (
	maxRows     = 1000
	maxRowBytes = 16 << 20
)

// Row is an update, with the time of its arrival.
type Row struct {
	Update
	At time.Time
	// Text is the row on one line, with secrets masked.
	Text string
	// Fault says what is wrong with an occurrence.
	Fault string
}

// Feed is the window's subscription to one event, and what it has delivered.
type Feed struct {
	// Mode is the user's choice for the next subscription. It may be empty.
	Mode Mode

	ui         *ui.Thread
	connection *connection.Connection
	last       Subscription
	// stop is nil unless the subscription is running.
	stop context.CancelFunc

	mu      sync.Mutex
	history History
	bytes   int
}

// History is a feed's newest rows.
type History struct {
	Rows []*Row
	// Occurrences counts all that have arrived, and Dropped the rows that are no longer kept.
	Occurrences, Dropped int
	// Version changes whenever the rows do.
	Version int
}

// Running reports whether the feed is subscribed, or is subscribing.
func (f *Feed) Running() bool { return f.stop != nil }

// CanResume reports whether an ended subscription has left a cursor to continue from.
func (f *Feed) CanResume() bool { return !f.Running() && f.last.Cursor != nil }

// Unsubscribe ends the subscription.
func (f *Feed) Unsubscribe() {
	if f.Running() {
		f.stop()
	}
}

// subscribe starts a subscription, which ends with the connection at the latest.
func (f *Feed) subscribe(asked Subscription) {
	if f.Running() {
		return
	}
	if f.connection.State != connection.Connected {
		f.warn("Connect to subscribe.")
		return
	}
	link := f.connection.Link()
	ctx, stop := context.WithCancel(link.Context)
	f.stop = stop
	f.last = asked
	f.ui.Go(func() {
		defer stop()
		cursor, err := Watch(ctx, link.Client, asked, f.add)
		switch {
		case link.Context.Err() != nil:
			f.add(Update{Status: "The subscription ended with the connection."})
		case err != nil:
			f.warn(link.Explain(err).Sentence())
		case ctx.Err() != nil:
			f.add(Update{Status: "Unsubscribed."})
		default:
			f.add(Update{Status: "The server closed the stream."})
		}
		f.ui.Post(func() {
			f.stop = nil
			f.last.Cursor = cursor
		})
	})
	f.ui.Changed()
}

func (f *Feed) warn(text string) { f.add(Update{Warning: text}) }

func (f *Feed) newRow(update Update) *Row {
	const maxSentence = 2000
	secrets := f.connection.Settings.Secrets
	update.Warning = human.Cut(secrets.Text(update.Warning), maxSentence)
	row := &Row{Update: update, At: time.Now()}
	text := update.Status + update.Warning
	if update.Occurrence != nil {
		row.Occurrence = rawjson.Value(secrets.Bytes(update.Occurrence))
		row.Fault = Fault(update.Occurrence)
		_, text = Summary(row.Occurrence)
	}
	row.Text = human.Line(text, 300)
	return row
}

func (f *Feed) add(update Update) {
	row := f.newRow(update)
	defer f.ui.Changed()
	f.mu.Lock()
	defer f.mu.Unlock()
	history := &f.history
	history.Version++
	history.Rows = append(history.Rows, row)
	f.bytes += len(row.Occurrence)
	if row.Occurrence != nil {
		history.Occurrences++
	}
	for len(history.Rows) > maxRows || f.bytes > maxRowBytes && len(history.Rows) > 1 {
		f.bytes -= len(history.Rows[0].Occurrence)
		history.Rows[0] = nil
		history.Rows = history.Rows[1:]
		history.Dropped++
	}
}

// HistorySince returns a copy of the history, unless it still has that version.
func (f *Feed) HistorySince(version int) (history History, changed bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.history.Version == version {
		return History{}, false
	}
	history = f.history
	history.Rows = slices.Clone(history.Rows)
	return history, true
}
