package export

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/about"
)

// maxText bounds a name or an attribute.
const maxText = 2000

var traceparent = regexp.MustCompile(`^[0-9a-f]{2}-([0-9a-f]{32})-([0-9a-f]{16})-[0-9a-f]{2}`)

// tracer makes spans as OpenTelemetry's semantic conventions for MCP describe them.
type tracer struct {
	*source
	spans ptrace.SpanSlice
	// versions has the protocol version of each connection.
	versions map[string]string
}

// traces converts a capture to spans. It calls use for each batch of about that size, and for the rest at the end.
func traces(
	ctx context.Context, store *capture.Store, secrets secret.Set, batch int, use func(ptrace.Traces) error,
) error {
	s, err := open(ctx, store, secrets)
	if err != nil {
		return err
	}
	t := tracer{s, ptrace.NewSpanSlice(), map[string]string{}}
	flush := func() error {
		all := ptrace.NewTraces()
		resource := all.ResourceSpans().AppendEmpty()
		resource.Resource().Attributes().PutStr("service.name", cmp.Or(os.Getenv("OTEL_SERVICE_NAME"), "mcploupe"))
		scope := resource.ScopeSpans().AppendEmpty()
		scope.Scope().SetName("mcploupe")
		scope.Scope().SetVersion(about.Version)
		t.spans.MoveAndAppendTo(scope.Spans())
		return use(all)
	}
	err = s.each(ctx, func(e entry) error {
		if e.Method == "" {
			return nil
		}
		if t.spans.Len() >= batch {
			if err := flush(); err != nil {
				return err
			}
		}
		return t.addSteps(t.addExchange(e), e.Steps)
	})
	if err != nil {
		return err
	}
	return flush()
}

func (t *tracer) short(text string) string { return human.Cut(t.maskText(text), maxText) }

// put sets an attribute, unless the value is empty.
func (t *tracer) put(span ptrace.Span, key, value string) {
	if value != "" {
		span.Attributes().PutStr(key, t.short(value))
	}
}

func (t *tracer) fail(span ptrace.Span, class, text string) {
	t.put(span, "error.type", class)
	span.Status().SetCode(ptrace.StatusCodeError)
	span.Status().SetMessage(t.short(text))
}

// add appends a span. Its ids come from the seed, so every export of a capture has the same ids.
func (t *tracer) add(name, seed string, start, end time.Time) ptrace.Span {
	span := t.spans.AppendEmpty()
	sum := sha256.Sum256([]byte(seed))
	span.SetTraceID(pcommon.TraceID(sum[:16]))
	span.SetSpanID(pcommon.SpanID(sum[16:24]))
	span.SetName(t.short(strings.TrimSpace(name)))
	span.SetStartTimestamp(pcommon.NewTimestampFromTime(start))
	span.SetEndTimestamp(pcommon.NewTimestampFromTime(end))
	return span
}

func (t *tracer) addExchange(e entry) ptrace.Span {
	span := t.add(e.Method+" "+e.subject(), fmt.Sprint(e.Connection, e.Request, e.Start.UnixNano()), e.Start, e.End)
	span.SetKind(ptrace.SpanKindClient)
	params := rawjson.Members(e.request.Params)
	meta := rawjson.Members(params.Get("_meta"))
	joinTrace(span, meta)
	if e.Method == schema.MethodInitialize {
		t.versions[e.Connection] = rawjson.Text(rawjson.Get(e.reply.Result, "protocolVersion"))
	}
	t.put(span, "mcp.method.name", e.Method)
	t.put(span, "mcp.protocol.version", cmp.Or(meta.Text(schema.MetaRevision), t.versions[e.Connection]))
	t.put(span, "mcp.session.id", e.Session)
	t.put(span, "jsonrpc.request.id", rawjson.Plain([]byte(e.ID)))
	switch e.Method {
	case schema.MethodCallTool:
		t.put(span, "gen_ai.operation.name", "execute_tool")
		t.put(span, "gen_ai.tool.name", e.subject())
	case schema.MethodGetPrompt:
		t.put(span, "gen_ai.prompt.name", e.subject())
	case schema.MethodReadResource, schema.MethodSubscribe, schema.MethodUnsubscribe, schema.NotifyResourceUpdated:
		t.put(span, "mcp.resource.uri", t.maskURL(params.Text("uri")))
	}
	t.putNetwork(span, t.url(e))
	if class, text := e.failure(); class != "" {
		t.fail(span, class, text)
		if e.reply.Error != nil {
			t.put(span, "rpc.status_code", class)
		}
	}
	return span
}

// joinTrace makes the span a child of the one that the message names, if it names one.
func joinTrace(span ptrace.Span, meta rawjson.Object) {
	parts := traceparent.FindStringSubmatch(meta.Text("traceparent"))
	if parts == nil {
		return
	}
	ids, _ := hex.DecodeString(parts[1] + parts[2]) // the pattern lets only hex through
	if trace, parent := pcommon.TraceID(ids[:16]), pcommon.SpanID(ids[16:]); !trace.IsEmpty() && !parent.IsEmpty() {
		span.SetTraceID(trace)
		span.SetParentSpanID(parent)
	}
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

func (t *tracer) putNetwork(span ptrace.Span, address *url.URL) {
	if address == nil {
		t.put(span, "network.transport", "pipe")
		return
	}
	t.put(span, "network.transport", "tcp")
	t.put(span, "network.protocol.name", "http")
	t.put(span, "server.address", address.Hostname())
	port, _ := strconv.ParseInt(cmp.Or(address.Port(), defaultPorts[address.Scheme]), 10, 64) // a URL's port is digits
	span.Attributes().PutInt("server.port", port)
}

// addSteps puts the events and the handler under the exchange, and each listener under its event.
func (t *tracer) addSteps(root ptrace.Span, positions []int64) error {
	event := root
	for _, position := range positions {
		step, err := t.Record(position)
		if err != nil {
			return err
		}
		start := step.Time.Add(-time.Duration(*cmp.Or(step.DurationNS, new(int64))))
		parent := root
		name := string(step.Kind) + " " + cmp.Or(step.Listener, string(step.Event), step.Method)
		span := t.add(name, fmt.Sprint(root.SpanID(), position), start, step.Time)
		switch step.Kind {
		case capture.KindEvent:
			event = span
		case capture.KindListener:
			parent = event
			event.SetEndTimestamp(max(event.EndTimestamp(), span.EndTimestamp()))
			t.put(span, "mcploupe.listener.source", step.Source)
		}
		span.SetKind(ptrace.SpanKindInternal)
		span.SetTraceID(root.TraceID())
		span.SetParentSpanID(parent.SpanID())
		t.put(span, "mcploupe.outcome", string(step.Outcome))
		if step.Outcome == capture.OutcomeFailed {
			t.fail(span, "_OTHER", step.Error)
		}
	}
	return nil
}
