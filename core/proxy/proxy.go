// Package proxy is the tap: it sits between a client and a server, records their
// traffic and runs listeners on it. What no listener changed is forwarded byte for byte.
package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/mcpheader"
)

// Config configures a tap.
type Config struct {
	// Capture may be nil.
	Capture *capture.Store
	// Listeners may be nil.
	Listeners *Listeners
	// MaxMessage is the size in bytes past which a message is neither parsed nor recorded whole.
	MaxMessage int
	// Secrets are masked in recorded headers and command lines.
	Secrets Secrets
	// Stderr gets the server's stderr, from any goroutine.
	Stderr io.Writer
	// CaptureFailed is called once if recording fails. Traffic continues.
	CaptureFailed func(error)
	// Watched says that Restart is called whenever the code of a server on stdio changes.
	// The tap then declares listChanged for the server, and outlasts its crashes.
	Watched bool
}

// Listeners is a table of listeners. Fill one from a file with package rule, or
// convert a dispatcher of package event: (*proxy.Listeners)(dispatcher).
type Listeners = dispatch.Table

// Secrets is a set of credentials to mask.
type Secrets = secret.Set

// Tap is a proxy for one server.
type Tap struct {
	config   Config
	recorder *recorder
	ctx      context.Context
	cancel   context.CancelFunc
	// running has what Close waits for.
	running sync.WaitGroup
	replays replays
	// startTimeout and holdTimeout are the constants, except in tests.
	startTimeout, holdTimeout time.Duration

	mu sync.Mutex
	// mirrored has, by tool, the arguments that go into headers.
	mirrored map[string][]mcpheader.Param
	// reloaders has one for each server on stdio.
	reloaders map[*reloader]bool
}

// New returns a tap. Start it with Relay, Bridge or Handler.
func New(config Config) *Tap {
	if config.Listeners == nil {
		config.Listeners = new(Listeners)
	}
	t := &Tap{
		config:   config,
		recorder: &recorder{store: config.Capture, failed: config.CaptureFailed},
		mirrored: map[string][]mcpheader.Param{},

		reloaders:    map[*reloader]bool{},
		startTimeout: startTimeout,
		holdTimeout:  holdTimeout,
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	t.ctx = ctx
	t.cancel = func() { cancel(errors.New("the tap was closed")) }
	return t
}

// Close drops paused messages, ends the servers that Handler started, and writes the last records.
func (t *Tap) Close() {
	t.mu.Lock()
	t.cancel()
	t.mu.Unlock()
	t.running.Wait()
	t.recorder.flush()
}

// enter registers work that Close waits for, unless the tap is closed. The work must call running.Done.
func (t *Tap) enter() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() == nil {
		t.running.Add(1)
	}
	return t.ctx.Err() == nil
}

// maxMirroredTools bounds the tools that learnTools remembers.
const maxMirroredTools = 10_000

// learnTools notes the x-mcp-header annotations, if a result lists tools.
func (t *Tap) learnTools(result []byte) {
	if !bytes.Contains(result, []byte(`"inputSchema"`)) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, raw := range rawjson.Elements(rawjson.Get(result, "tools")) {
		tool := rawjson.Members(raw)
		name := tool.Text("name")
		if _, known := t.mirrored[name]; known || len(t.mirrored) < maxMirroredTools {
			// An invalid annotation is for the server to reject.
			t.mirrored[name], _ = mcpheader.Params(tool.Get("inputSchema"))
		}
	}
}

// paramHeaders returns the Mcp-Param headers of a request, and whether they can be known.
func (t *Tap) paramHeaders(request jsonrpc.Message) (header http.Header, known bool) {
	if request.Method != schema.MethodCallTool {
		return nil, true
	}
	t.mu.Lock()
	params, known := t.mirrored[rawjson.Text(rawjson.Get(request.Params, "name"))]
	t.mu.Unlock()
	return mcpheader.ForArguments(params, rawjson.Get(request.Params, "arguments")), known
}

// noYield is the yield function of a message that no other waits behind.
func noYield() {}

// requestsIn returns the messages that expect a reply.
func requestsIn(messages []jsonrpc.Message) (requests []jsonrpc.Message) {
	for _, message := range messages {
		if message.Kind == jsonrpc.Request && message.ID != "" {
			requests = append(requests, message)
		}
	}
	return requests
}

// envelope reads the one message in raw. For a batch or for noise, only Raw is set.
func envelope(raw []byte) jsonrpc.Message {
	if messages, batch, err := jsonrpc.Parse(raw); err == nil && !batch {
		return messages[0]
	}
	return jsonrpc.Message{Raw: raw}
}

// revisionOf returns the protocol version in a stateless request's _meta, or "".
func revisionOf(request jsonrpc.Message) schema.Revision {
	return schema.Revision(rawjson.Text(rawjson.Get(request.Params, "_meta", schema.MetaRevision)))
}

// oneLine makes a message fit for stdio or for the data of an event.
func oneLine(raw []byte) []byte {
	if bytes.ContainsAny(raw, "\r\n") {
		return rawjson.Compact(raw)
	}
	return raw
}

// noAnswer is the reply to a request that the server will never answer.
func (t *Tap) noAnswer(id jsonrpc.ID, cause error) []byte {
	message := "The tap got no answer from the server: " + t.config.Secrets.Text(cause.Error())
	return jsonrpc.NewError(id, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: message})
}
