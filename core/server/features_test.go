package server_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

const offersAll = `{"elicitation":{},"sampling":{},"roots":{},"extensions":{"io.modelcontextprotocol/tasks":{}}}`

// talker is a raw client of any protocol version, which makes one request at a time.
type talker struct {
	pipe
	modern  bool
	offered string
	// answers has the results for the server's own requests, by method.
	answers map[string]string
	heard   []string
}

func (s subject) talker(modern bool, offered string) *talker {
	c := &talker{pipe: s.pipe(), modern: modern, offered: offered}
	if !modern {
		c.result(schema.MethodInitialize, `{"protocolVersion":"2025-11-25","capabilities":`+offered+`}`)
	}
	return c
}

func eachEra(t *testing.T, test func(t *testing.T, modern bool)) {
	t.Run("2025-11-25", func(t *testing.T) { test(t, false) })
	t.Run("2026-07-28", func(t *testing.T) { test(t, true) })
}

func (c *talker) send(id jsonrpc.ID, method, params string) {
	raw := rawjson.Value(params)
	if c.modern {
		raw = rawjson.Set(raw, rawjson.Quote("2026-07-28"), "_meta", schema.MetaRevision)
		raw = rawjson.Set(raw, rawjson.Value(c.offered), "_meta", schema.MetaCapabilities)
	}
	c.write(string(jsonrpc.NewRequest(id, method, raw)))
}

func (c *talker) request(method, params string) jsonrpc.Message {
	c.send("1", method, params)
	for {
		switch message := mcptest.Must(parseOne(c.read())); message.Kind {
		case jsonrpc.Response:
			return message
		case jsonrpc.Request:
			c.write(string(jsonrpc.NewResult(message.ID, []byte(c.answers[message.Method]))))
			fallthrough
		default:
			c.heard = append(c.heard, string(message.Raw))
		}
	}
}

func parseOne(line string) (jsonrpc.Message, error) {
	messages, _, err := jsonrpc.Parse([]byte(line))
	if err != nil {
		return jsonrpc.Message{}, err
	}
	return messages[0], nil
}

func (c *talker) result(method, params string) string {
	c.t.Helper()
	reply := c.request(method, params)
	if reply.Error != nil {
		c.t.Fatalf("%s: %v", method, reply.Error)
	}
	return string(reply.Result)
}

func (c *talker) refused(method, params string, code int64, why string) {
	c.t.Helper()
	mcptest.Contains(c.t, string(c.request(method, params).Raw), fmt.Sprintf(`"error":{"code":%d`, code), why)
}

func at(raw string, path ...string) string { return rawjson.Plain(rawjson.Get([]byte(raw), path...)) }

func (s subject) addTool(name string, support schema.TaskSupport, handle server.ToolHandler, preflights ...server.Preflight) {
	mcptest.Equal(s.t, "adding", s.AddTool(schema.Tool{Name: name, Execution: schema.ToolExecution{TaskSupport: support}}, handle, preflights...), nil)
}

// consult asks for the roots and then the model, and returns both answers.
func consult(ctx context.Context, call *server.Call) (result schema.ToolResult, err error) {
	roots, err := call.Roots(ctx, "where")
	if err != nil {
		return result, err
	}
	said, err := call.Sample(ctx, "what", schema.Sampling{Messages: []schema.PromptMessage{{Role: "user", Content: schema.Text("Hi")}}, MaxTokens: 9})
	result.Content = append([]schema.Content{schema.Text(fmt.Sprint(roots))}, said.Content...)
	return result, err
}

const (
	rootsAnswer  = `{"roots":[{"uri":"file:///a","name":"A"}]}`
	sampleAnswer = `{"role":"assistant","model":"m","content":{"type":"text","text":"Hello"}}`
	consulted    = `[{"type":"text","text":"[{file:///a A}]"},{"type":"text","text":"Hello"}]`
)

func TestCompletion(t *testing.T) {
	eachEra(t, func(t *testing.T, modern bool) {
		s := newSubject(t)
		many := server.Completer{Argument: "city", Suggest: func(_ context.Context, call *server.Call, typed string) ([]string, error) {
			if typed == "!" {
				return nil, &schema.Error{Code: 4001, Message: "no such city"}
			}
			return slices.Repeat([]string{call.Text("country") + "/" + typed}, 150), nil
		}}
		mcptest.Equal(t, "adding", s.AddPrompt(schema.Prompt{Name: "trip"}, nil, many), nil)
		c := s.talker(modern, `{}`)
		params := func(ref, name, value string) string {
			return fmt.Sprintf(`{"ref":%s,"argument":{"name":%q,"value":%s},"context":{"arguments":{"country":"fr"}}}`, ref, name, value)
		}
		const trip, users = `{"type":"ref/prompt","name":"trip"}`, `{"type":"ref/resource","uri":"demo://users/{id}"}`

		mcptest.Equal(t, "for a template", at(c.result(schema.MethodComplete, params(users, "id", `"1"`)), "completion"), `{"values":["1","10","100"],"total":3}`)
		mcptest.Equal(t, "with no completer", at(c.result(schema.MethodComplete, params(trip, "day", `""`)), "completion"), `{"values":[]}`)
		long := at(c.result(schema.MethodComplete, params(trip, "city", `"P"`)), "completion")
		mcptest.Equal(t, "values", strings.Count(long, `"fr/P"`), 100)
		mcptest.Contains(t, long, `"total":150,"hasMore":true`)

		c.refused(schema.MethodComplete, params(trip, "city", `"!"`), 4001, "no such city")
		c.refused(schema.MethodComplete, params(trip, "city", `1`), -32602, "a name and a value")
		c.refused(schema.MethodComplete, params(`{"type":"ref/prompt","name":"x"}`, "a", `""`), -32602, "Unknown prompt")
		c.refused(schema.MethodComplete, params(`{"type":"ref/resource","uri":"x"}`, "a", `""`), -32602, "Unknown resource template")
		c.refused(schema.MethodComplete, `{}`, -32602, "needs a ref")
	})
}

func TestTheOfficialClientCompletesSamplesAndListsRoots(t *testing.T) {
	eachEra(t, func(t *testing.T, modern bool) {
		s, ctx := newSubject(t, server.WithCacheHints(time.Minute, server.CachePublic)), t.Context()
		s.addTool("consult", "", consult)
		//nolint:staticcheck // servers still ask for sampling and roots, which the SDK deprecates
		sdk := mcp.NewClient(&mcp.Implementation{Name: "sdk", Version: "1"}, &mcp.ClientOptions{
			CreateMessageHandler: func(_ context.Context, asked *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
				text := asked.Params.Messages[0].Content.(*mcp.TextContent).Text
				return &mcp.CreateMessageResult{Role: "assistant", Model: "m", Content: &mcp.TextContent{Text: text + " back"}}, nil
			},
		})
		sdk.AddRoots(&mcp.Root{URI: "file:///a", Name: "A"}) //nolint:staticcheck // as above
		revision := map[bool]string{false: "2025-11-25", true: "2026-07-28"}[modern]
		overHTTP := &mcp.StreamableClientTransport{Endpoint: mcptest.Serve(t, s.Handler()).URL}
		session := mcptest.Must(sdk.Connect(ctx, overHTTP, &mcp.ClientSessionOptions{ProtocolVersion: revision}))
		defer func() { _ = session.Close() }()
		mcptest.Equal(t, "revision", session.InitializeResult().ProtocolVersion, revision)

		result := mcptest.Must(session.CallTool(ctx, &mcp.CallToolParams{Name: "consult"}))
		mcptest.Equal(t, "roots", result.Content[0].(*mcp.TextContent).Text, "[{file:///a A}]")
		mcptest.Equal(t, "sample", result.Content[1].(*mcp.TextContent).Text, "Hi back")
		completed := mcptest.Must(session.Complete(ctx, &mcp.CompleteParams{
			Ref:      &mcp.CompleteReference{Type: "ref/prompt", Name: "greet"},
			Argument: mcp.CompleteParamsArgument{Name: "name", Value: "a"},
		}))
		mcptest.Equal(t, "completion", fmt.Sprint(completed.Completion.Values), "[Ada Alan]")
		mcptest.Equal(t, "fresh for a minute", mcptest.Must(session.ListTools(ctx, nil)).TTLMs == 60_000, modern)
	})
}

func TestQuestionsThatTheClientCannotAnswer(t *testing.T) {
	eachEra(t, func(t *testing.T, modern bool) {
		s := newSubject(t)
		s.addTool("consult", "", consult)
		code := map[bool]int64{false: -32600, true: -32021}[modern]
		params := func(roots, sample string) string {
			return `{"name":"consult","inputResponses":{"where":` + roots + `,"what":` + sample + `}}`
		}
		for _, test := range []struct {
			offered, roots, sample, why string
			code                        int64
		}{
			{`{}`, rootsAnswer, sampleAnswer, "needs a list of roots, which", code},
			{`{"roots":{}}`, rootsAnswer, sampleAnswer, "needs sampling, which", code},
			{offersAll, `{"roots":1}`, sampleAnswer, "needs a list of roots", -32602},
			{offersAll, rootsAnswer, `{"role":"assistant"}`, "needs a message with content", -32602},
		} {
			c := s.talker(modern, test.offered)
			c.answers = map[string]string{schema.MethodListRoots: test.roots, schema.MethodSample: test.sample}
			c.refused(schema.MethodCallTool, params(test.roots, test.sample), test.code, test.why)
		}
	})
}

func TestOnlyOurOwnRequestStateIsTaken(t *testing.T) {
	s, other := newSubject(t), newSubject(t)
	s.addTool("consult", "", consult)
	s.addTool("twin", "", consult)
	other.addTool("consult", "", consult)
	c := s.talker(true, offersAll)
	second := c.result(schema.MethodCallTool, `{"name":"consult","inputResponses":{"where":`+rootsAnswer+`}}`)
	mcptest.Equal(t, "the next question", at(second, "inputRequests", "what", "method"), schema.MethodSample)
	state := at(second, "requestState")
	last := func(tool, state string) string {
		return fmt.Sprintf(`{"name":%q,"requestState":%q,"inputResponses":{"what":%s,"where":{"roots":[]}}}`, tool, state, sampleAnswer)
	}

	payload, signature, _ := strings.Cut(state, ".")
	changed := bytes.Replace(mcptest.Must(base64.RawURLEncoding.DecodeString(payload)), []byte("file:///a"), []byte("file:///b"), 1)
	for _, forged := range []string{"", "nonsense", payload, payload + ".", state + "A", base64.RawURLEncoding.EncodeToString(changed) + "." + signature} {
		c.refused(schema.MethodCallTool, last("consult", forged), -32602, "not one that this server gave")
	}
	c.refused(schema.MethodCallTool, last("twin", state), -32602, "not one that this server gave")
	other.talker(true, offersAll).refused(schema.MethodCallTool, last("consult", state), -32602, "not one that this server gave")
	mcptest.Equal(t, "the result, with the first answer for the roots", at(c.result(schema.MethodCallTool, last("consult", state)), "content"), consulted)
}

func TestRequestStateExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := subject{Demo: demo.New(), t: t}
		defer s.Close()
		c := s.talker(true, offersAll)
		again := fmt.Sprintf(`{"name":"ask_name","requestState":%q}`, at(c.result(schema.MethodCallTool, `{"name":"ask_name"}`), "requestState"))
		time.Sleep(59 * time.Minute)
		mcptest.Equal(t, "in time", at(c.result(schema.MethodCallTool, again), "resultType"), "input_required")
		time.Sleep(2 * time.Minute)
		c.refused(schema.MethodCallTool, again, -32602, "has expired")
	})
}

func TestCacheHints(t *testing.T) {
	hints := func(result string) string { return at(result, "ttlMs") + " " + at(result, "cacheScope") }
	s := newSubject(t, server.WithCacheHints(time.Minute, server.CachePublic))
	modern, old, plain := s.talker(true, offersAll), s.talker(false, offersAll), newSubject(t).talker(true, offersAll)
	const params = `{"uri":"demo://readme"}`
	for _, method := range []string{
		schema.MethodListTools, schema.MethodListResources, schema.MethodListTemplates,
		schema.MethodListPrompts, schema.MethodReadResource,
	} {
		mcptest.Equal(t, method, hints(modern.result(method, params)), "60000 public")
		mcptest.Equal(t, method+" by default", hints(plain.result(method, params)), "0 private")
		mcptest.Equal(t, method+" on 2025-11-25", hints(old.result(method, params)), " ")
	}
	mcptest.Equal(t, "discovery", hints(modern.result(schema.MethodDiscover, `{}`)), "60000 public")
	mcptest.Equal(t, "a prompt", hints(modern.result(schema.MethodGetPrompt, `{"name":"greet"}`)), " ")

	mcptest.Equal(t, "adding", s.AddResource(schema.Resource{URI: "a:b", Name: "b"}, func(ctx context.Context, call *server.Call) (schema.ResourceResult, error) {
		_, err := call.Roots(ctx, "where")
		return schema.ResourceResult{}, err
	}), nil)
	mcptest.Equal(t, "a question", hints(modern.result(schema.MethodReadResource, `{"uri":"a:b"}`)), " ")
	answered := modern.result(schema.MethodReadResource, `{"uri":"a:b","inputResponses":{"where":`+rootsAnswer+`}}`)
	mcptest.Equal(t, "a result that depends on an answer", hints(answered), "0 private")
}
