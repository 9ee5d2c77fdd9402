package client_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
)

// scripted is a server in memory. It runs handle for each request, and sends what that returns, unless it is nil.
type scripted struct {
	handle func(transport.Outgoing) []byte
	peer   transport.Peer
}

func (s scripted) String() string  { return "scripted" }
func (s scripted) Validate() error { return nil }
func (s scripted) HTTP() bool      { return false }
func (s scripted) Close()          {}

func (s scripted) Dial(_ context.Context, peer transport.Peer) (transport.Conn, error) {
	s.peer = peer
	return s, nil
}

func (s scripted) Send(_ context.Context, message transport.Outgoing) <-chan error {
	if message.Kind == jsonrpc.Request {
		go func() {
			if reply := s.handle(message); reply != nil {
				s.peer.Deliver(s.peer.Link.Observe(capture.ToClient, transport.Packet{Raw: reply, EOL: "\n"}))
			}
		}()
	}
	done := make(chan error, 1)
	done <- nil
	return done
}

// replyTo answers as a server of 2025-11-25 does, except that it never answers the method "hang".
func replyTo(request transport.Outgoing) []byte {
	switch request.Method {
	case "hang":
		return nil
	case schema.MethodDiscover:
		return jsonrpc.NewError(request.ID, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "unknown"})
	case schema.MethodInitialize:
		const result = `{"protocolVersion":"2025-11-25","capabilities":{},"serverInfo":{"name":"s","version":"1"}}`
		return jsonrpc.NewResult(request.ID, []byte(result))
	}
	return jsonrpc.NewResult(request.ID, []byte(`{}`))
}

// pausingAt is a server that stays at a breakpoint for an hour before it handles that method.
func pausingAt(method string) scripted {
	return scripted{handle: func(request transport.Outgoing) []byte {
		if request.Method == method {
			resume := request.PauseTimeout()
			time.Sleep(time.Hour)
			resume()
		}
		return replyTo(request)
	}}
}

func TestConnectingDoesNotTimeOutWhilePaused(t *testing.T) {
	for _, method := range []string{schema.MethodDiscover, schema.MethodInitialize} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			s := connect(t, pausingAt(method))
			want := []string{schema.MethodDiscover, schema.MethodInitialize, schema.NotifyInitialized}
			if sent := s.sentMethods(); !slices.Equal(sent, want) {
				t.Errorf("paused at %s: sent %v", method, sent)
			}
			if took := time.Since(began); took != time.Hour {
				t.Errorf("paused at %s: connected after %s", method, took)
			}
		})
	}
}

func TestATimeoutGoesOnAfterAPause(t *testing.T) {
	calls := map[string]func(s subject) error{
		"request timeout": func(s subject) error {
			_, err := s.Send(s.t.Context(), "hang", nil)
			return err
		},
		"call's own timeout": func(s subject) error {
			_, err := s.Send(s.t.Context(), "hang", nil, client.Timeout(time.Minute))
			return err
		},
		"WithTimeout": func(s subject) error {
			ctx, cancel := s.WithTimeout(s.t.Context(), time.Minute)
			defer cancel()
			_, err := s.Send(ctx, "hang", nil, client.Timeout(24*time.Hour))
			return err
		},
	}
	for name, call := range calls {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := connect(t, pausingAt("hang"), client.WithRequestTimeout(time.Minute))
				began := time.Now()
				failure := wantKind(t, call(s), client.ErrTimeout)
				if took := time.Since(began); took != time.Hour+time.Minute || failure.Detail != "The timeout is 1m0s." {
					t.Errorf("after %s: %v", took, failure)
				}
			})
		})
	}
}

func TestAPauseStopsEveryRequestOfItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pauses := make(chan func() func(), 1)
		s := connect(t, scripted{handle: func(request transport.Outgoing) []byte {
			if request.Method == schema.MethodPing {
				pauses <- request.PauseTimeout
			}
			return replyTo(request)
		}}, client.WithRequestTimeout(time.Minute))
		if _, err := s.Send(t.Context(), schema.MethodPing, nil); err != nil {
			t.Fatal(err)
		}
		pause := <-pauses // of a request that has ended

		var calls sync.WaitGroup
		hangFor := func(want time.Duration) {
			began := time.Now()
			calls.Go(func() {
				_, err := s.Send(t.Context(), "hang", nil)
				if took := time.Since(began); took != want {
					t.Errorf("ended after %s, want %s: %v", took, want, err)
				}
			})
		}
		hangFor(2*time.Hour + time.Minute)
		time.Sleep(time.Second)
		resumeFirst := pause()
		resumeSecond := pause()
		time.Sleep(time.Hour)
		resumeFirst()
		resumeFirst()
		hangFor(time.Hour + time.Minute)
		time.Sleep(time.Hour)
		resumeSecond()
		calls.Wait()

		pause() // never resumed, but the next connection has its own clocks
		if err := s.Connect(t.Context()); err != nil {
			t.Fatal(err)
		}
		hangFor(time.Minute)
		calls.Wait()
	})
}
