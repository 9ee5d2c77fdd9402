package eventlog

import (
	"testing"

	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

func TestHTTPPageHasEachBodyUnderItsHeaders(t *testing.T) {
	var (
		post    = capture.Record{Kind: capture.KindHTTPRequest, HTTP: &capture.HTTP{Method: "POST", URL: "/mcp"}}
		ok      = capture.Record{Kind: capture.KindHTTPResponse, HTTP: &capture.HTTP{Status: 200}}
		refused = capture.Record{Kind: capture.KindHTTPResponse, HTTP: &capture.HTTP{Status: 401}}
		reason  = capture.Record{Kind: capture.KindHTTPBody, Raw: []byte("sign in")}
		request = capture.Record{Kind: capture.KindMessage, Dir: capture.ToServer, Raw: []byte("question")}
		reply   = capture.Record{Kind: capture.KindMessage, Dir: capture.ToClient, Raw: []byte("answer")}
		event   = capture.Record{Kind: capture.KindMessage, Dir: capture.ToClient, Raw: []byte("a\nb"), SSE: &capture.SSE{Event: "message"}}
	)
	const sent, answered = "POST /mcp\n\nquestion\n\n", "200 OK\n\nanswer\n\n"
	for name, test := range map[string]struct {
		records []capture.Record
		want    string
	}{
		"client": {[]capture.Record{request, post, ok, reply}, sent + answered},
		"server": {[]capture.Record{post, request, reply, ok}, sent + answered},
		"stream": {[]capture.Record{request, post, ok, event}, sent + "200 OK\n\nevent: message\ndata: a\ndata: b\n\n"},
		"retry":  {[]capture.Record{request, post, refused, reason, post, ok, reply}, sent + "401 Unauthorized\n\nsign in\n\n" + sent + answered},
		"stdio":  {[]capture.Record{request, reply}, ""},
	} {
		var page httpPage
		for _, record := range test.records {
			page.add(record, record.Raw)
		}
		mcptest.Equal(t, name, string(page.document().Text), test.want)
	}
}
