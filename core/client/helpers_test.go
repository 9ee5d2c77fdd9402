package client_test

import (
	"context"
	"errors"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

var info = schema.Implementation{Name: "test", Version: "1"}

// subject is a client under test, with its capture.
type subject struct {
	*client.Client
	t     *testing.T
	store *capture.Store
}

func build(t *testing.T, target transport.Transport, options ...client.Option) subject {
	t.Helper()
	store := mcptest.NewCapture(t)
	built, err := client.New(info, target, append([]client.Option{client.WithCapture(store), client.WithRetries(0)}, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(built.Close)
	return subject{built, t, store}
}

func connect(t *testing.T, target transport.Transport, options ...client.Option) subject {
	t.Helper()
	s := build(t, target, options...)
	if err := s.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s
}

// text calls a tool that must succeed, and returns its first text.
func (s subject) text(tool, arguments string) string {
	s.t.Helper()
	result, err := s.CallTool(s.t.Context(), tool, []byte(arguments))
	if err != nil {
		s.t.Fatal(err)
	}
	return *result.Content[0].Text
}

// fails calls a tool that must fail with that kind of error.
func (s subject) fails(kind client.Kind, tool, arguments string, options ...client.CallOption) *client.Error {
	s.t.Helper()
	_, err := s.CallTool(s.t.Context(), tool, []byte(arguments), options...)
	return wantKind(s.t, err, kind)
}

// hang starts a call that the server holds, and returns once it is there.
func (s subject) hang() (cancel func(), outcome <-chan error) {
	ctx, cancel := context.WithCancel(s.t.Context())
	arrived, done := make(chan struct{}), make(chan error, 1)
	go func() {
		_, err := s.CallTool(ctx, "hang", nil, client.OnProgress(func(schema.Progress) { close(arrived) }))
		done <- err
	}()
	<-arrived
	return cancel, done
}

func (s subject) sentMethods() (methods []string) {
	for _, message := range mcptest.Messages(s.t, s.store, capture.ToServer) {
		methods = append(methods, message.Method)
	}
	return methods
}

func wantKind(t *testing.T, err error, kind client.Kind) *client.Error {
	t.Helper()
	failure, ok := errors.AsType[*client.Error](err)
	if !ok || failure.Kind != kind || !errors.Is(err, kind) {
		t.Fatalf("want an error of kind %s, got %#v", kind, err)
	}
	return failure
}

// eachTransport runs a test against our test server in both eras, on both transports.
func eachTransport(t *testing.T, behaviour mcptest.Behaviour, test func(t *testing.T, target transport.Transport, modern bool)) {
	for era, modern := range map[string]bool{"handshake": false, "modern": true} {
		behaviour.Modern = modern
		t.Run(era+"/stdio", func(t *testing.T) { test(t, mcptest.Stdio(behaviour), modern) })
		t.Run(era+"/http", func(t *testing.T) { test(t, mcptest.HTTP(t, behaviour, nil), modern) })
	}
}

func answering(result schema.ElicitResult) client.Option {
	return client.WithElicitation(func(context.Context, client.Question) (schema.ElicitResult, error) { return result, nil })
}

var acceptGrace = schema.ElicitResult{Action: schema.ElicitAccept, Content: []byte(`{"name":"Grace"}`)}
