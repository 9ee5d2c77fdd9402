package mcptest

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// Question is the params with which the tool "ask" elicits.
const Question = `{"mode":"form","message":"Who are you?",` +
	`"requestedSchema":{"type":"object","properties":{"name":{"type":"string","default":"Ada"},"age":{"type":"integer"}}}}`

const toolList = `{"tools":[
{"name":"echo","description":"Returns its arguments as text.","annotations":{"readOnlyHint":true},
	"inputSchema":{"type":"object","properties":{
	"message":{"type":"string"},"count":{"anyOf":[{"$ref":"#/$defs/Count"},{"type":"null"}]},
	"loud":{"type":"boolean"},"tags":{"type":"array","items":{"type":"string"}}},
	"$defs":{"Count":{"type":"integer","maximum":100}}}},
{"name":"write","description":"Writes each of lines as it is, with $ID replaced.","inputSchema":{"type":"object"}},
{"name":"big","description":"Returns that many bytes of text, with the id first or last.",
	"inputSchema":{"type":"object","properties":{"bytes":{"type":"integer"},"idLast":{"type":"boolean"}}}},
{"name":"fail","description":"Returns isError.","inputSchema":{"type":"object"}},
{"name":"exit","description":"Exits with status 23.","inputSchema":{"type":"object"}},
{"name":"hang","description":"Reports progress once, and answers only when it is too late.","inputSchema":{"type":"object"}},
{"name":"ask","description":"Elicits, and returns the answer.","inputSchema":{"type":"object"}},
{"name":"process","description":"Returns its pids, arguments and environment.","inputSchema":{"type":"object"}},
{"name":"typed","description":"Returns its arguments as structured content.","inputSchema":{"type":"object"},
	"outputSchema":{"type":"object","properties":{"total":{"type":"integer"}}}}
]}`

// server answers messages for either transport.
type server struct {
	Behaviour
	childPID int

	mu      sync.Mutex
	waiting map[string]chan jsonrpc.Message
}

// exchange is a request, with a function that writes to its sender.
type exchange struct {
	jsonrpc.Message
	ctx   context.Context
	write func(line string)
}

func (e exchange) reply(member string) {
	e.write(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,%s}`, e.ID, member))
}

func (e exchange) result(result string) {
	e.reply(`"result":` + string(rawjson.Compact([]byte(result))))
}

func (e exchange) text(text string) {
	e.result(`{"content":[{"type":"text","text":` + string(rawjson.Quote(text)) + `}]}`)
}

// mailbox returns the channel that carries a response or a cancellation to the request that waits for it.
func (s *server) mailbox(key string) chan jsonrpc.Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.waiting == nil {
		s.waiting = map[string]chan jsonrpc.Message{}
	}
	if s.waiting[key] == nil {
		s.waiting[key] = make(chan jsonrpc.Message, 1)
	}
	return s.waiting[key]
}

func (s *server) await(e exchange, key string) (jsonrpc.Message, bool) {
	select {
	case message := <-s.mailbox(key):
		return message, true
	case <-e.ctx.Done():
		return jsonrpc.Message{}, false
	}
}

func (s *server) handle(e exchange) {
	switch {
	case e.Kind == jsonrpc.Response:
		s.mailbox(rawjson.Text([]byte(e.ID))) <- e.Message
	case e.Method == schema.NotifyCancelled:
		s.mailbox("cancel" + string(rawjson.Get(e.Params, "requestId"))) <- e.Message
	case e.Kind == jsonrpc.Notification || s.Replies[e.Method] == "silence":
	case s.Replies[e.Method] != "":
		e.reply(s.Replies[e.Method])
	default:
		s.handleRequest(e)
	}
}

func (s *server) handleRequest(e exchange) {
	const capabilities = `"capabilities":{"tools":{"listChanged":true},"resources":{"subscribe":true}}`
	const info = `{"name":"mcptest","version":"1.2.3"}`
	uri := rawjson.Get(e.Params, "uri")
	switch method := e.Method; {
	case method == schema.MethodDiscover && s.Modern:
		e.result(`{"resultType":"complete","supportedVersions":["2026-07-28"],` + capabilities +
			`,"_meta":{"` + schema.MetaServerInfo + `":` + info + `}}`)
	case method == schema.MethodDiscover && s.OnProbe == "silence":
	case method == schema.MethodDiscover && s.OnProbe == "exit":
		os.Exit(1)
	case method == schema.MethodInitialize && !s.Modern:
		e.result(`{"protocolVersion":` + string(rawjson.Get(e.Params, "protocolVersion")) + `,` + capabilities +
			`,"serverInfo":` + info + `,"instructions":"Try echo."}`)
	case method == schema.MethodListTools && len(s.Pages) > 0:
		e.result(s.Pages[rawjson.Text(rawjson.Get(e.Params, "cursor"))])
	case method == schema.MethodListTools:
		e.result(toolList)
	case method == schema.MethodListResources:
		e.result(`{"resources":[{"uri":"test://note","name":"note","mimeType":"text/plain"}]}`)
	case method == schema.MethodListTemplates:
		e.result(`{"resourceTemplates":[{"uriTemplate":"test://users/{id}{?full}","name":"user"}]}`)
	case method == schema.MethodReadResource:
		e.result(`{"contents":[{"uri":` + string(uri) + `,"text":` + string(uri) + `}]}`)
	case method == schema.MethodSubscribe || method == schema.MethodUnsubscribe || method == schema.MethodPing:
		e.result(`{}`)
	case method == schema.MethodListen:
		e.write(fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":{"_meta":{%q:%s},"notifications":%s}}`,
			schema.NotifyAcknowledged, schema.MetaSubscriptionID, e.ID, rawjson.Get(e.Params, "notifications")))
		s.await(e, "cancel"+string(e.ID))
	case method == schema.MethodCallTool:
		s.callTool(e, rawjson.Get(e.Params, "arguments"))
	default:
		e.reply(`"error":{"code":-32601,"message":"Method not found"}`)
	}
}

// Process is the text that the tool "process" returns.
type Process struct {
	PID, ChildPID int
	Args, Env     []string
	Dir           string
}

func (s *server) callTool(e exchange, arguments rawjson.Value) {
	switch name := rawjson.Text(rawjson.Get(e.Params, "name")); name {
	case "echo":
		e.text(string(arguments))
	case "typed":
		e.result(`{"content":[],"structuredContent":` + string(arguments) + `}`)
	case "write":
		for _, line := range rawjson.Elements(rawjson.Get(arguments, "lines")) {
			e.write(strings.ReplaceAll(rawjson.Text(line), "$ID", string(e.ID)))
		}
	case "big":
		size, _ := strconv.Atoi(string(rawjson.Get(arguments, "bytes")))
		if text := strings.Repeat("x", size); rawjson.Get(arguments, "idLast") == nil {
			e.text(text)
		} else {
			e.write(`{"result":{"content":[{"type":"text","text":"` + text + `"}]},"jsonrpc":"2.0","id":` + string(e.ID) + `}`)
		}
	case "fail":
		e.result(`{"content":[{"type":"text","text":"no such customer"}],"isError":true}`)
	case "exit":
		fmt.Fprint(os.Stderr, "opening test.db\nfatal: ledger is locked\n")
		os.Exit(23)
	case "hang":
		if token := rawjson.Get(e.Params, "_meta", "progressToken"); token != nil {
			e.write(`{"jsonrpc":"2.0","method":"notifications/progress",` +
				`"params":{"progressToken":` + string(token) + `,"progress":40,"total":100}}`)
		}
		_, cancelled := s.await(e, "cancel"+string(e.ID))
		if cancelled {
			e.text("too late")
		}
	case "ask":
		s.ask(e)
	case "process":
		dir, _ := os.Getwd()
		e.text(string(rawjson.MustEncode(Process{os.Getpid(), s.childPID, os.Args[1:], os.Environ(), dir})))
	default:
		e.reply(`"error":{"code":-32602,"message":` + string(rawjson.Quote("Unknown tool: "+name)) + `,"data":{"limit":1.10}}`)
	}
}

// ask elicits in the way of the server's protocol version, and returns the answer as text.
func (s *server) ask(e exchange) {
	const elicit = `"method":"elicitation/create","params":` + Question
	if s.Modern {
		answer := rawjson.Get(e.Params, "inputResponses", "who")
		if answer != nil && rawjson.Text(rawjson.Get(e.Params, "requestState")) == "opaque" {
			e.text(string(answer))
			return
		}
		e.result(`{"resultType":"input_required","requestState":"opaque","inputRequests":{"who":{` + elicit + `}}}`)
		return
	}
	id := "ask" + string(e.ID)
	e.write(`{"jsonrpc":"2.0","id":"` + id + `",` + elicit + `}`)
	answer, answered := s.await(e, id)
	switch {
	case answered && answer.Error != nil:
		e.text(answer.Error.Error())
	case answered:
		e.text(string(answer.Result))
	}
}

// WriteLines returns the arguments that make the tool "write" send these lines.
func WriteLines(lines ...string) rawjson.Value {
	return rawjson.Object{{Name: "lines", Value: rawjson.MustEncode(lines)}}.Raw()
}

func sleep(milliseconds int) { time.Sleep(time.Duration(milliseconds) * time.Millisecond) }
