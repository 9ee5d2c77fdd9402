package exchange

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
)

// channel is one direction of one connection. Each has its own request ids.
type channel struct {
	connection string
	dir        capture.Direction
}

type reader struct {
	Capture
	bySeq   map[int64]*Exchange
	pending map[channel]*Pending[*Exchange]
	// calls has the client's requests on each connection that may still be running, oldest first.
	calls map[string][]*Exchange
	// trips has the exchange that takes the next HTTP records with each seq.
	trips     map[int64]*Exchange
	addresses map[string]string
}

// Read finds the exchanges in the records that the store has now.
func Read(ctx context.Context, store *capture.Store) (*Capture, error) {
	r := reader{
		Capture:   Capture{store: store},
		bySeq:     map[int64]*Exchange{},
		pending:   map[channel]*Pending[*Exchange]{},
		calls:     map[string][]*Exchange{},
		trips:     map[int64]*Exchange{},
		addresses: map[string]string{},
	}
	for i := range store.Len() {
		record, err := store.Record(i + 1)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		r.add(record, i+1)
	}
	slices.SortStableFunc(r.Exchanges, func(a, b *Exchange) int {
		return cmp.Compare(cmp.Or(a.Request.Position, a.Trip.Request), cmp.Or(b.Request.Position, b.Trip.Request))
	})
	forgetBatches(r.Exchanges)
	return &Capture{r.Exchanges, store}, nil
}

// ReadServerSide is Read, with each exchange as its server had it. See Exchange.ServerSide.
func ReadServerSide(ctx context.Context, store *capture.Store) (*Capture, error) {
	read, err := Read(ctx, store)
	if err != nil {
		return nil, err
	}
	for i, e := range read.Exchanges {
		read.Exchanges[i] = e.ServerSide()
	}
	return read, nil
}

func (r *reader) add(record capture.Record, position int64) {
	owner := r.bySeq[record.Exchange]
	if owner != nil && owner.Asked() {
		owner.Altered.add(record, position)
	}
	switch record.Kind {
	case capture.KindConnect:
		r.addresses[record.Connection] = string(record.Raw)
	case capture.KindMessage:
		for index, message := range messagesOf(record.Raw) {
			r.addMessage(record, message, Place{Position: position, Index: index})
		}
	case capture.KindHTTPRequest:
		r.addTrip(record, position)
	case capture.KindHTTPResponse, capture.KindHTTPBody:
		r.addToTrip(record, position)
	case capture.KindEvent, capture.KindListener, capture.KindHandler:
		if owner != nil {
			owner.Steps = append(owner.Steps, position)
			owner.extendTo(record)
		}
	case capture.KindAbandoned:
		if owner != nil && !owner.Answered() {
			owner.Outcome = record.Outcome
			owner.Error = record.Error
			owner.extendTo(record)
		}
	}
}

func (e *Exchange) extendTo(record capture.Record) {
	if record.Time.After(e.End) {
		e.End = record.Time
	}
}

func (r *reader) begin(record capture.Record) *Exchange {
	e := &Exchange{
		Dir: cmp.Or(record.Dir, capture.ToServer), Connection: record.Connection, Session: record.Session,
		Address: r.addresses[record.Connection], Start: record.Time, End: record.Time,
	}
	r.Exchanges = append(r.Exchanges, e)
	return e
}

func (r *reader) addMessage(record capture.Record, message jsonrpc.Message, at Place) {
	owner := r.bySeq[record.Exchange]
	switch {
	case message.Kind == jsonrpc.Response:
		request := r.pendingOn(record.Connection, record.Dir.Reverse()).Take(message.ID, record.Exchange)
		if request != nil {
			request.Reply = at
			request.Session = cmp.Or(request.Session, record.Session)
			request.extendTo(record)
		}
		return
	case message.Method == "":
		return
	case message.Method == schema.NotifyProgress && owner != nil && owner.Request.Position != at.Position:
		if !owner.Answered() {
			owner.During = append(owner.During, at)
		}
		return
	case message.Method == schema.NotifyLog && record.Dir == capture.ToClient:
		// A log message names no request, so it goes to the newest.
		if running := r.running(record.Connection); len(running) > 0 {
			newest := running[len(running)-1]
			newest.During = append(newest.During, at)
		}
	}
	e := r.begin(record)
	e.Kind = message.Kind
	e.Method = message.Method
	e.ID = message.ID
	e.Request = at
	if at.Index == 0 {
		r.bySeq[record.Seq] = e
	}
	if e.Kind == jsonrpc.Request {
		r.pendingOn(e.Connection, e.Dir).Add(e.ID, record.Seq, e)
	}
	if e.Asked() && !schema.IsSubscription(e.Method) {
		r.calls[e.Connection] = append(r.running(e.Connection), e)
	}
}

func (r *reader) pendingOn(connection string, dir capture.Direction) *Pending[*Exchange] {
	key := channel{connection, dir}
	if r.pending[key] == nil {
		r.pending[key] = new(Pending[*Exchange])
	}
	return r.pending[key]
}

// running returns the calls of a connection, up to the newest one that still waits for a reply.
func (r *reader) running(connection string) []*Exchange {
	calls := r.calls[connection]
	for len(calls) > 0 && (calls[len(calls)-1].Answered() || calls[len(calls)-1].Outcome != "") {
		calls = calls[:len(calls)-1]
	}
	r.calls[connection] = calls
	return calls
}

// addTrip attaches an HTTP request to the client message that it carried. Other HTTP requests get their own Exchange.
func (r *reader) addTrip(record capture.Record, position int64) {
	e := r.bySeq[record.Exchange]
	switch {
	case e == nil || e.Dir != capture.ToServer:
		e = r.begin(record)
	case e.Trip.Request == 0:
	case !e.Answered() && e.Outcome == "" && r.refused(e.Trip):
		// The message is being retried, as after a sign-in. The failed attempt gets its own Exchange.
		failed := r.begin(record)
		failed.Trip = e.Trip
		failed.Start = e.Start
		failed.End = e.End
	default:
		e = r.begin(record)
	}
	e.Trip = Trip{Request: position}
	r.trips[record.Exchange] = e
}

func (r *reader) refused(trip Trip) bool {
	response, _ := r.Record(trip.Response) // it was read a moment ago
	return response.HTTP != nil && response.HTTP.Status >= http.StatusMultipleChoices
}

func (r *reader) addToTrip(record capture.Record, position int64) {
	e := r.trips[record.Exchange]
	switch {
	case e == nil:
		return
	case record.Kind == capture.KindHTTPResponse:
		e.Trip.Response = position
	case record.Dir == capture.ToServer:
		e.Trip.RequestBody = position
	default:
		e.Trip.ResponseBody = position
	}
	e.extendTo(record)
}
