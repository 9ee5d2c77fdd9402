package server_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/event"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

// subject is the local server, without its own listener, and with a capture.
type subject struct {
	*demo.Demo
	t      testing.TB
	events *event.Dispatcher
	store  *capture.Store
}

func newSubject(t testing.TB, options ...server.Option) subject {
	store := mcptest.NewCapture(t)
	local := demo.New(append(options, server.WithCapture(store))...)
	t.Cleanup(local.Close)
	local.Listeners.SetSwitches("audit", dispatch.Switches{Disabled: true})
	return subject{local, t, (*event.Dispatcher)(local.Listeners), store}
}

// pipe is a client that speaks raw lines.
type pipe struct {
	t     testing.TB
	input io.WriteCloser
	lines *bufio.Scanner
}

func (s subject) pipe() pipe {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() {
		s.ServeStdio(context.Background(), serverIn, serverOut)
		_ = serverOut.Close()
	}()
	s.t.Cleanup(func() { _, _ = clientOut.Close(), clientIn.Close() })
	return pipe{s.t, clientOut, bufio.NewScanner(clientIn)}
}

func (p pipe) write(line string) {
	if _, err := io.WriteString(p.input, line+"\n"); err != nil {
		p.t.Fatal(err)
	}
}

// read returns the next line, or "" at the end.
func (p pipe) read() string {
	p.lines.Scan()
	return p.lines.Text()
}

func (p pipe) ask(line string) string {
	p.write(line)
	return p.read()
}

// rest ends the input, and returns all that the server still says.
func (p pipe) rest() (lines []string) {
	_ = p.input.Close()
	for p.lines.Scan() {
		lines = append(lines, p.lines.Text())
	}
	return lines
}

func call(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

func echo(id int, message string) string { return call(id, "echo", `{"message":"`+message+`"}`) }

func echoed(id int, message string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"content":[{"type":"text","text":%q}]}}`, id, message)
}

func initialize(revision schema.Revision) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + string(revision) +
		`","capabilities":{"elicitation":{}},"clientInfo":{"name":"raw","version":"1"}}}`
}

// trace sums up the events, listeners and handlers in the capture.
func (s subject) trace() string {
	var steps []string
	for _, record := range mcptest.Records(s.t, s.store, "") {
		switch record.Kind {
		case capture.KindEvent:
			steps = append(steps, string(record.Event))
		case capture.KindListener:
			steps = append(steps, record.Listener+":"+string(record.Outcome))
		case capture.KindHandler:
			steps = append(steps, "handler")
		}
	}
	return strings.Join(steps, " ")
}

func (s subject) connect(way transport.Transport, revision schema.Revision, options ...client.Option) *client.Client {
	accept := client.WithElicitation(func(context.Context, client.Question) (schema.ElicitResult, error) {
		return schema.ElicitResult{Action: schema.ElicitAccept, Content: rawjson.Value(`{"name":"Ada"}`)}, nil
	})
	connected, err := client.New(schema.Implementation{Name: "ours", Version: "1"}, way, append(options, accept, client.WithRevision(revision))...)
	if err == nil {
		err = connected.Connect(s.t.Context())
	}
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(connected.Close)
	return connected
}

// eachTransport runs a test with our client, with and without a session, in memory and over HTTP.
func eachTransport(t *testing.T, test func(t *testing.T, s subject, connect func(...client.Option) *client.Client, modern bool)) {
	for _, revision := range []schema.Revision{schema.Revision20251125, schema.Revision20260728} {
		for _, name := range []string{"memory", "http"} {
			t.Run(string(revision)+"/"+name, func(t *testing.T) {
				s := newSubject(t)
				way := s.Transport()
				if name == "http" {
					way = mcptest.Serve(t, s.Handler())
				}
				test(t, s, func(options ...client.Option) *client.Client { return s.connect(way, revision, options...) }, revision.Stateless())
			})
		}
	}
}
