package timeline

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

var start = time.Date(2026, 1, 1, 9, 0, 0, 0, time.UTC)

// recording writes a capture with a clock of its own, which counts milliseconds.
type recording struct{ store *capture.Store }

func at(milliseconds int) time.Time { return start.Add(time.Duration(milliseconds) * time.Millisecond) }

func (r recording) request(milliseconds int, method string) (exchange int64) {
	return r.store.Append(capture.Record{
		Time: at(milliseconds), Kind: capture.KindMessage, Dir: capture.ToServer, Exchange: capture.NewExchange,
		Raw: fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q}`, method),
	})
}

const response = `{"jsonrpc":"2.0","id":1,"result":{}}`

func (r recording) add(milliseconds int, exchange int64, record capture.Record) {
	record.Time = at(milliseconds)
	record.Exchange = exchange
	r.store.Append(record)
}

func (r recording) respond(milliseconds int, exchange int64) {
	r.add(milliseconds, exchange, capture.Record{Kind: capture.KindMessage, Dir: capture.ToClient, Raw: []byte(response)})
}

const changedRequest = `{"jsonrpc":"2.0","id":1,"method":"changed","params":{"key":"sesame-open"}}`

// traced records an exchange of 100 ms. Its listener, "edit", runs from 10 to 30 ms and may change the request.
func (r recording) traced(from int, method string, changes bool) (exchange int64) {
	exchange = r.request(from, method)
	listener := capture.Record{
		Kind: capture.KindListener, Event: capture.EventRequest, Listener: "edit",
		Outcome: capture.OutcomeUnchanged, DurationNS: new(int64(20 * time.Millisecond)),
	}
	if changes {
		listener.Outcome = capture.OutcomeChanged
		listener.Before = string(mcptest.Must(r.store.Record(exchange)).Raw)
		listener.After = changedRequest
	}
	r.add(from, exchange, capture.Record{Kind: capture.KindEvent, Event: capture.EventRequest})
	r.add(from+30, exchange, listener)
	r.add(from+90, exchange, capture.Record{Kind: capture.KindEvent, Event: capture.EventResponse})
	r.respond(from+100, exchange)
	return exchange
}

// load reads the capture, which must fit in one block, through a filter.
func (r recording) load(t *testing.T, filter string) *Timeline {
	log := eventlog.New(r.store)
	log.Exchanges.SetFilter(mcptest.Must(eventlog.ParseFilter(filter)))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	log.Follow(ctx, false, func() {
		if log.All.State().Total > 0 {
			stop()
		}
	})
	timeline := New(log)
	timeline.Update()
	return timeline
}

// titles lists the lines, with a step in brackets.
func titles(timeline *Timeline) string {
	var titles []string
	for number := range timeline.Len() {
		line, _ := timeline.Line(number)
		if line.Step == Whole {
			titles = append(titles, line.Row.Title())
		} else {
			titles = append(titles, "["+line.Row.Steps[line.Step].Title()+"]")
		}
	}
	return strings.Join(titles, " ")
}

func TestAChangedExchangeOpensByItselfAndOthersOnRequest(t *testing.T) {
	r := recording{mcptest.NewCapture(t)}
	first := r.traced(0, "a", false)
	second := r.traced(200, "b", true)
	r.add(350, 0, capture.Record{Kind: capture.KindStderr, Raw: []byte("not an exchange")})
	r.request(400, "c")
	timeline := r.load(t, "")
	mcptest.Equal(t, "lines", titles(timeline), "a b [Request] [edit] [Response] c")
	mcptest.Equal(t, "changed again", timeline.Update(), false)

	timeline.SetOpen(first, true)
	timeline.SetOpen(second, false)
	mcptest.Equal(t, "changed", timeline.Update(), true)
	mcptest.Equal(t, "lines", titles(timeline), "a [Request] [edit] [Response] b c")
	_, exists := timeline.Line(timeline.Len())
	mcptest.Equal(t, "a line past the end", exists, false)
}

func TestFindIsTheReverseOfLine(t *testing.T) {
	r := recording{mcptest.NewCapture(t)}
	closed := r.traced(0, "a", false)
	r.traced(200, "b", true)
	r.traced(400, "c", true)
	r.request(600, "d")
	timeline := r.load(t, "")
	mcptest.Equal(t, "lines", timeline.Len(), 10)
	for number := range timeline.Len() {
		line, _ := timeline.Line(number)
		found, foundNumber, _ := timeline.Find(Place{line.Row.Seq, line.Step})
		mcptest.Equal(t, "found", fmt.Sprint(foundNumber, found.Step, found.Open), fmt.Sprint(number, line.Step, line.Open))
	}
	line, number, _ := timeline.Find(Place{closed, 1})
	mcptest.Equal(t, "a step of a closed exchange", [2]int{number, line.Step}, [2]int{0, Whole})

	filtered := r.load(t, "method:c")
	mcptest.Equal(t, "filtered lines", titles(filtered), "c [Request] [edit] [Response]")
	line, number, _ = filtered.Find(Place{closed, Whole})
	mcptest.Equal(t, "a hidden exchange", fmt.Sprint(line.Row.Title(), number), "a-1")
}

func TestNewestIsTheLastNotableStepUntilAnotherRequest(t *testing.T) {
	r := recording{mcptest.NewCapture(t)}
	changed := r.traced(0, "a", true)
	mcptest.Equal(t, "newest", r.load(t, "").Newest(), Place{changed, 1})
	later := r.request(200, "b")
	mcptest.Equal(t, "newest", r.load(t, "").Newest(), Place{later, Whole})
}
