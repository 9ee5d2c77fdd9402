// Package proxy is the tap: it stands between a client and a server, records what
// passes, and runs listeners on it. What no listener changed passes byte for byte.
package proxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"sync"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/mcpheader"
)

// Config is what every tap needs.
type Config struct {
	// Capture may be nil.
	Capture    *capture.Store
	Listeners  *dispatch.Table
	MaxMessage int
	// Secrets are masked in heads and launch records.
	Secrets secret.Set
	// Stderr gets the server's, from any goroutine.
	Stderr io.Writer
	// CaptureFailed is told once that records are being lost.
	CaptureFailed func(error)
}

// Tap stands before one server.
type Tap struct {
	config   Config
	recorder *recorder
	ctx      context.Context
	cancel   context.CancelFunc
	// running has what Close waits for.
	running sync.WaitGroup

	mu sync.Mutex
	// mirrored has, by tool, the arguments that go into headers.
	mirrored map[string][]mcpheader.Param
}

// New returns a tap, to be put to work by Relay, Bridge or Handler.
func New(config Config) *Tap {
	t := &Tap{config: config, recorder: &recorder{store: config.Capture, failed: config.CaptureFailed}, mirrored: map[string][]mcpheader.Param{}}
	ctx, cancel := context.WithCancelCause(context.Background())
	t.ctx, t.cancel = ctx, func() { cancel(errors.New("the tap was closed")) }
	return t
}

// Close drops what is held, ends the servers that Handler started, and writes the last records.
func (t *Tap) Close() {
	t.mu.Lock()
	t.cancel()
	t.mu.Unlock()
	t.running.Wait()
	t.recorder.flush()
}

// enter counts in work that must end with running.Done. It refuses once the tap is closed.
func (t *Tap) enter() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() == nil {
		t.running.Add(1)
	}
	return t.ctx.Err() == nil
}

// learnTools notes the x-mcp-header annotations, if a result lists tools.
func (t *Tap) learnTools(result []byte) {
	if !bytes.Contains(result, []byte(`"inputSchema"`)) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, raw := range rawjson.Elements(rawjson.Get(result, "tools")) {
		tool := rawjson.Members(raw)
		t.mirrored[tool.Text("name")], _ = mcpheader.Params(tool.Get("inputSchema")) // the server judges a faulty one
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

// inTurn returns when work is done or has stepped aside, so that only a delayed or held message is overtaken.
func inTurn(running *sync.WaitGroup, work func(stepAside func())) {
	turn := make(chan struct{})
	stepAside := sync.OnceFunc(func() { close(turn) })
	running.Go(func() {
		defer stepAside()
		work(stepAside)
	})
	<-turn
}

// envelope reads the one message in raw. For a batch or for noise, only Raw is set.
func envelope(raw []byte) jsonrpc.Message {
	if messages, batch, err := jsonrpc.Parse(raw); err == nil && !batch {
		return messages[0]
	}
	return jsonrpc.Message{Raw: raw}
}

// revisionOf returns the revision that a request names, as those of 2026-07-28 do.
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
func (t *Tap) noAnswer(id jsonrpc.ID, why error) []byte {
	return jsonrpc.NewError(id, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "The tap got no answer from the server: " + t.config.Secrets.Text(why.Error())})
}
