package timeline

import (
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func changedTrace(t *testing.T) Trace {
	r := recording{mcptest.NewCapture(t)}
	r.traced(0, "original", true)
	line, _ := r.load(t, "").Line(0)
	return LoadTrace(r.store, line.Row)
}

func TestInputIsTheMessageAsAListenerWouldReceiveIt(t *testing.T) {
	trace := changedTrace(t)
	request, _ := trace.Input(capture.EventRequest, "edit")
	mcptest.Equal(t, "the request's method", request.Method, "original")

	input, _ := trace.Input(capture.EventResponse, "a new listener")
	mcptest.Equal(t, "the response", input.Message, response)
	mcptest.Equal(t, "the response's request", input.Request, changedRequest)

	_, ok := trace.Input(capture.EventError, "")
	mcptest.Equal(t, "an event that did not occur has an input", ok, false)
	_, ok = trace.Input(capture.EventToolsChanged, "")
	mcptest.Equal(t, "an event without a message has an input", ok, true)
}

func TestPagesShowAChangeWithSecretsMasked(t *testing.T) {
	trace := changedTrace(t)
	secrets := secret.NewSet([]string{"sesame-open"})
	var titles, text string
	for _, page := range trace.Pages(1, secrets) {
		titles += page.Title + " "
		text += string(page.Doc.Text)
	}
	mcptest.Equal(t, "pages", titles, "Changes Before After ")
	mcptest.Contains(t, text, `-   "method": "original"`, `+     "key": "[masked]"`)
	mcptest.Equal(t, "the secret is shown", strings.Contains(text, "sesame"), false)
	mcptest.Equal(t, "an event's page", trace.Pages(0, secrets)[0].Title, "Message")
}

func TestInputOfAnExchangeThatNoListenerSaw(t *testing.T) {
	r := recording{mcptest.NewCapture(t)}
	exchange := r.request(0, "ping")
	r.respond(5, exchange)
	row, _, _ := r.load(t, "").log.Exchanges.Locate(exchange)
	trace := LoadTrace(r.store, row)

	request, _ := trace.Input(capture.EventRequest, "first")
	mcptest.Contains(t, request.Message, `"ping"`)
	reply, _ := trace.Input(capture.EventResponse, "first")
	mcptest.Equal(t, "the response", reply.Message, response)
	mcptest.Equal(t, "its method", reply.Method, "ping")
	_, ok := trace.Input(capture.EventServerRequest, "first")
	mcptest.Equal(t, "a client's request is taken for the server's", ok, false)
}

func TestAnAnswerDoesNotReplaceTheRequest(t *testing.T) {
	r := recording{mcptest.NewCapture(t)}
	exchange := r.request(0, "ping")
	r.add(0, exchange, capture.Record{Kind: capture.KindEvent, Event: capture.EventRequest})
	step := capture.Record{Kind: capture.KindListener, Event: capture.EventRequest, Listener: "stop", Outcome: capture.OutcomeUnchanged}
	answer := step
	answer.Listener = "you"
	answer.Outcome = capture.OutcomeAnswered
	answer.After = response
	r.add(1, exchange, answer)
	r.add(2, exchange, step)
	row, _, _ := r.load(t, "").log.Exchanges.Locate(exchange)
	input, _ := LoadTrace(r.store, row).Input(capture.EventRequest, "stop")
	mcptest.Equal(t, "the method", input.Method, "ping")
}
