package export

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"mcploupe/core/capture"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestCredentialsAreMaskedWhereverTheyAppear(t *testing.T) {
	t.Setenv("SOME_TOKEN", "from-the-environment")
	store := mcptest.Conversation(t,
		`>{"id":1,"method":"tools/call","params":{"name":"t","arguments":{"password":"by-its-name","key":"a-plain-key","n":1.10},"_meta":{"progressToken":"a-progress-token"}}}`,
		`<{"id":1,"error":{"code":1,"message":"by-its-name from-the-environment from-the-caller within-a-text"}}`,
		`>{"id":2,"method":"resources/read","params":{"uri":"db://me:in-an-address@host/x"}}`,
		`<{"id":2,"result":{"text":"{\"API_KEY\": \"within-a-text\", \"secret\":\"tiny\"}","token_type":"Bearer"}}`,
	)
	var har, otlp strings.Builder
	given := secret.NewSet([]string{"from-the-caller"})
	if err := errors.Join(HAR(t.Context(), &har, store, given), OTLP(t.Context(), &otlp, store, given)); err != nil {
		t.Fatal(err)
	}
	for _, credential := range []string{"by-its-name", "from-the-", "within-a-text", "in-an-address", "tiny"} {
		if strings.Contains(har.String()+otlp.String(), credential) {
			t.Errorf("%s was exported", credential)
		}
	}
	mcptest.Contains(t, har.String(), "a-plain-key", "a-progress-token", "1.10", "Bearer")
	mcptest.Contains(t, otlp.String(), "[masked] [masked] [masked] [masked]", "db://me:[masked]@host/x")
}

func TestHARHasAnEntryForEachExchange(t *testing.T) {
	var har bytes.Buffer
	store := mcptest.Conversation(t, `>{"id":1,"method":"tools/call","params":{"name":"a b?"}}`, `<{"id":1,"result":{}}`, `<{"method":"notifications/message"}`, `>{"id":2,"method":"ping"}`)
	if err := HAR(t.Context(), &har, store, secret.Set{}); err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, entry := range rawjson.Elements(rawjson.Get(har.Bytes(), "log", "entries")) {
		at := func(path ...string) string { return rawjson.Plain(rawjson.Get(entry, path...)) }
		fmt.Fprintln(&got, at("request", "url"), at("response", "content", "text"), at("response", "status"))
	}
	mcptest.Equal(t, "the entries", got.String(), `http://to-server.mcp.invalid/tools/call/a%20b%3F {"jsonrpc":"2.0","id":1,"result":{}} 200
http://to-client.mcp.invalid/notifications/message  202
http://to-server.mcp.invalid/ping  0
`)
}

// collector returns the address of a receiver that decodes with the official types, and the spans that it got.
func collector(t *testing.T, answer http.HandlerFunc) (string, *[]*tracepb.Span) {
	var spans []*tracepb.Span
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var data tracepb.TracesData
		if err := proto.Unmarshal(mcptest.Must(io.ReadAll(r.Body)), &data); err != nil || r.URL.Path != "/v1/traces" || r.Header.Get("Content-Type") != protobufType {
			t.Errorf("%s %v: %v", r.URL, r.Header, err)
			return
		}
		spans = append(spans, data.ResourceSpans[0].ScopeSpans[0].Spans...)
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), &spans
}

func TestSpansFollowTheConventions(t *testing.T) {
	const trace, parent = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
	store := mcptest.NewCapture(t)
	local := demo.New(server.WithCapture(store))
	defer local.Close()
	local.ServeStdio(t.Context(), strings.NewReader(`{"jsonrpc":"2.0","id":"x","method":"tools/call","params":{"name":"crash","_meta":{"traceparent":"00-`+trace+"-"+parent+`-01"}}}`+"\n"), io.Discard)
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Basic%20abc==, x-team = a")
	address, got := collector(t, func(_ http.ResponseWriter, r *http.Request) {
		mcptest.Equal(t, "the headers", r.Header.Get("Authorization")+r.Header.Get("X-Team"), "Basic abc==a")
	})
	mcptest.Equal(t, "the count", mcptest.Must(Send(t.Context(), address, store, secret.Set{})), 6)

	names, tree := map[string]string{parent: "remote"}, ""
	for _, span := range *got {
		names[hex.EncodeToString(span.SpanId)] = span.Name
		tree += fmt.Sprintln(names[hex.EncodeToString(span.ParentSpanId)], ">", span.Name, int(span.Status.GetCode()))
		mcptest.Equal(t, "the trace", hex.EncodeToString(span.TraceId), trace)
	}
	mcptest.Equal(t, "the tree", tree, `remote > tools/call crash 2
tools/call crash > event request 0
event request > listener audit 0
tools/call crash > handler tools/call 2
tools/call crash > event error 0
event error > listener audit 0
`)
	root, messages, attributes := (*got)[0], mcptest.Records(t, store, capture.KindMessage), ""
	mcptest.Equal(t, "the times", [2]int64{int64(root.StartTimeUnixNano), int64(root.EndTimeUnixNano)}, [2]int64{messages[0].Time.UnixNano(), messages[1].Time.UnixNano()})
	for _, attribute := range root.Attributes {
		attributes += attribute.Key + "=" + attribute.Value.GetStringValue() + " "
	}
	mcptest.Equal(t, "the attributes", attributes, "mcp.method.name=tools/call jsonrpc.request.id=x gen_ai.operation.name=execute_tool gen_ai.tool.name=crash "+
		"network.transport=pipe error.type=-32603 rpc.status_code=-32603 ")

	var file strings.Builder
	if err := OTLP(t.Context(), &file, store, secret.Set{}); err != nil {
		t.Fatal(err)
	}
	mcptest.Contains(t, file.String(), `"traceId":"`+trace, `"spanId":"`+hex.EncodeToString(root.SpanId))
}

func TestManySpansGoInBatches(t *testing.T) {
	requests := 0
	address, got := collector(t, func(http.ResponseWriter, *http.Request) { requests++ })
	store := mcptest.Conversation(t, slices.Repeat([]string{`<{"method":"notifications/message"}`}, 2*spansPerRequest)...)
	sent := mcptest.Must(Send(t.Context(), "http://"+address+"/", store, secret.Set{}))
	mcptest.Equal(t, "sent, received and requests", [3]int{sent, len(*got), requests}, [3]int{2 * spansPerRequest, 2 * spansPerRequest, 2})
}

func TestRefusalsAreClear(t *testing.T) {
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "api-key=the-collectors-key")
	store := mcptest.Conversation(t, `>{"id":1,"method":"ping"}`)
	elsewhere, _ := collector(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	bytesField := func(number protowire.Number, content string) string {
		return string(protowire.AppendString(protowire.AppendTag(nil, number, protowire.BytesType), content))
	}
	for _, refusal := range []struct {
		status                int
		mediaType, body, says string
	}{
		{401, "text/plain", "the-collectors-key is wrong", "401 Unauthorized [masked] is wrong"},
		{503, protobufType, "\x08\x0e" + bytesField(2, "too busy"), "503 Service Unavailable too busy"},
		{200, protobufType, bytesField(1, "\x08\x01"+bytesField(2, "too old")), "rejected 1: too old"},
		{200, "text/html", "<html>", "a web page"},
		{307, "", "", "307 Temporary Redirect, to http://" + elsewhere},
	} {
		address, got := collector(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", refusal.mediaType)
			w.Header().Set("Location", "http://"+elsewhere+"/v1/traces")
			w.WriteHeader(refusal.status)
			_, _ = io.WriteString(w, refusal.body)
		})
		sent, err := Send(t.Context(), address, store, secret.Set{})
		mcptest.Contains(t, fmt.Sprint(err), refusal.says)
		mcptest.Equal(t, "taken and tried", [2]int{sent, len(*got)}, [2]int{0, 1})
	}
}

func TestHARShowsTheServersSideOfAnAlteredExchange(t *testing.T) {
	var har bytes.Buffer
	if err := HAR(t.Context(), &har, mcptest.AlteredConversation(t), secret.Set{}); err != nil {
		t.Fatal(err)
	}
	entries := rawjson.Elements(rawjson.Get(har.Bytes(), "log", "entries"))
	at := func(entry int, path ...string) string { return rawjson.Plain(rawjson.Get(entries[entry], path...)) }
	mcptest.Contains(t, at(0, "response", "content", "text"), `"by":"server"`)
	mcptest.Contains(t, at(0, "_altered", "clientReceived"), `"by":"user"`)
	mcptest.Equal(t, "the comment", at(1, "comment"), "tools/call handled (altered by rename)")
	mcptest.Contains(t, at(1, "_altered", "clientSent"), `"asked"`)
	mcptest.Equal(t, "an answer by hand", at(2, "response", "content", "text"), "")
	mcptest.Contains(t, at(2, "response", "_error"), "from you, not from the server")
}
