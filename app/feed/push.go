package feed

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

const (
	// maxWaitingBytes bounds the notifications that wait for a slow reader, such as a full pipe.
	maxWaitingBytes = 32 << 20
	// closeWait is how long a server that has terminated a subscription gets to close its stream.
	closeWait = time.Second
	// minSilence keeps a very short heartbeat interval from causing false alarms.
	minSilence = 5 * time.Second
)

type notification struct {
	method string
	params rawjson.Value
}

// inbox carries notifications away from the read loop, which must not wait.
type inbox struct {
	arrived chan struct{}

	mu      sync.Mutex
	waiting []notification
	bytes   int
	dropped int
}

func (in *inbox) add(method string, params json.RawMessage) {
	in.mu.Lock()
	defer in.mu.Unlock()
	// Once one is dropped all are, so that the gap is in one place.
	if in.bytes >= maxWaitingBytes {
		in.dropped++
		return
	}
	in.bytes += len(params)
	in.waiting = append(in.waiting, notification{method, slices.Clone(params)})
	select {
	case in.arrived <- struct{}{}:
	default:
	}
}

func (in *inbox) take() (waiting []notification, dropped int) {
	in.mu.Lock()
	defer in.mu.Unlock()
	waiting = in.waiting
	dropped = in.dropped
	in.waiting = nil
	in.dropped = 0
	in.bytes = 0
	return waiting, dropped
}

// stream is what is known of an open events/stream request.
type stream struct {
	*watcher
	active bool
	// silence is how long the server may send nothing before the user is warned.
	silence time.Duration
	// terminated is the server's reason for ending the subscription.
	terminated *client.Error
}

func (w *watcher) push(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	in := &inbox{arrived: make(chan struct{}, 1)}
	ended := make(chan error, 1)
	params := w.params()
	go func() { ended <- w.server.StreamEvents(ctx, params, in.add) }()
	s := &stream{watcher: w}
	return s.follow(in, ended, cancel)
}

// follow handles notifications until the request has ended. Cancel closes the stream.
func (s *stream) follow(in *inbox, ended <-chan error, cancel func()) error {
	var silent, overdue <-chan time.Time
	for {
		select {
		case <-in.arrived:
			s.drain(in)
			if s.silence > 0 {
				silent = time.After(s.silence)
			}
			if s.terminated != nil && overdue == nil {
				overdue = time.After(closeWait)
			}
		case <-silent:
			s.report(Update{Warning: fmt.Sprintf("No heartbeat for %s. The stream may be broken.", s.silence)})
		case <-overdue:
			cancel()
		case err := <-ended:
			s.drain(in)
			if s.terminated != nil {
				return s.terminated
			}
			return err
		}
	}
}

func (s *stream) drain(in *inbox) {
	waiting, dropped := in.take()
	for _, message := range waiting {
		s.handle(message)
	}
	if dropped > 0 {
		lost := human.Count(dropped, "notification")
		s.report(Update{Warning: "Events were missed: " + lost + " arrived faster than they could be shown."})
	}
}

func (s *stream) handle(message notification) {
	params := rawjson.Members(message.params)
	s.advance(params)
	switch message.method {
	case schema.NotifyEventsActive:
		if !s.active {
			s.report(Update{Status: "Subscribed by push."})
		}
		s.active = true
		if heartbeat := milliseconds(params.Get("heartbeatMs"), 0); heartbeat > 0 {
			s.silence = max(minSilence, 2*heartbeat)
		}
		s.reportGap(params)
	case schema.NotifyEvent:
		s.report(Update{Occurrence: message.params})
	case schema.NotifyEventsError:
		s.report(Update{Warning: serverError("The server reported an error, and the stream stays open", params).Error()})
	case schema.NotifyEventsTerminated:
		s.terminated = serverError("The server ended the subscription", params)
	}
}

func serverError(summary string, params rawjson.Object) *client.Error {
	failure := &client.Error{Kind: client.ErrRequest, Summary: summary, Detail: "It gave no reason."}
	var reported jsonrpc.Error
	if err := rawjson.Decode(params.Get("error"), &reported); err == nil {
		failure.Detail = human.Ended(fmt.Sprintf("Error %d: %s", reported.Code, reported.Message))
		failure.Code = &reported.Code
		failure.Data = reported.Data
	}
	return failure
}
