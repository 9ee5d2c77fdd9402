package eventlog

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"

	"mcploupe/app/document"
	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
)

// httpPage is a row's HTTP conversation, with each body under its headers.
// A message is recorded before its headers by the side that sends it, and after them by the side that receives it.
type httpPage struct {
	secrets secret.Set
	parts   []httpPart
	size    int

	// lastHeaders is the kind of the last record that had headers.
	lastHeaders capture.Kind
	// requestBody and responseBodies came before their headers. A retry or a redirect sends requestBody again.
	requestBody    []byte
	responseBodies [][]byte
}

// httpPart is headers or an event's fields, a body, or an event's fields with its data.
type httpPart struct {
	head    string
	body    []byte
	isEvent bool
}

// add takes a record and its bytes, with credentials masked.
func (p *httpPage) add(record capture.Record, content []byte) {
	switch {
	case record.HTTP != nil:
		p.addHeaders(record)
	case record.SSE != nil:
		p.addPart(httpPart{head: p.secrets.Text(eventFields(record)), body: content, isEvent: true})
	case record.Kind == capture.KindHTTPBody:
		p.addPart(httpPart{body: content})
	case record.Kind != capture.KindMessage:
	case record.Dir == capture.ToServer && p.lastHeaders == capture.KindHTTPRequest,
		record.Dir != capture.ToServer && p.lastHeaders == capture.KindHTTPResponse:
		p.addPart(httpPart{body: content})
	case record.Dir == capture.ToServer:
		p.requestBody = content
	default:
		p.responseBodies = append(p.responseBodies, content)
	}
}

func (p *httpPage) addHeaders(record capture.Record) {
	message := record.HTTP
	startLine := strings.TrimSpace(message.Method + " " + message.URL)
	if message.Status != 0 {
		startLine = human.Status(message.Status)
	}
	lines := append([]string{startLine}, target.HeaderLines(message.Header)...)
	p.addPart(httpPart{head: p.secrets.Text(strings.Join(lines, "\n") + "\n")})
	p.lastHeaders = record.Kind
	if record.Kind == capture.KindHTTPResponse {
		for _, body := range p.responseBodies {
			p.addPart(httpPart{body: body})
		}
		p.responseBodies = nil
	} else if message.Method == http.MethodPost {
		p.addPart(httpPart{body: p.requestBody})
	}
}

func (p *httpPage) addPart(part httpPart) {
	if size := len(part.head) + len(part.body); size > 0 {
		p.parts = append(p.parts, part)
		p.size += size
	}
}

// eventFields returns the lines of an SSE event, except for its data.
func eventFields(record capture.Record) string {
	event := record.SSE
	var text strings.Builder
	for _, comment := range event.Comments {
		fmt.Fprintln(&text, ":", comment)
	}
	if event.Event != "" {
		fmt.Fprintln(&text, "event:", event.Event)
	}
	if event.ID != nil {
		fmt.Fprintln(&text, "id:", *event.ID)
	}
	if event.RetryMS != nil {
		fmt.Fprintln(&text, "retry:", *event.RetryMS)
	}
	return text.String()
}

func (p *httpPage) document() *document.Document {
	var text bytes.Buffer
	text.Grow(p.size)
	for _, part := range p.parts {
		text.WriteString(part.head)
		for line := range bytes.Lines(human.EscapeInvalid(part.body)) {
			if part.isEvent {
				text.WriteString("data: ")
			}
			text.Write(bytes.TrimSuffix(line, []byte("\n")))
			text.WriteByte('\n')
		}
		text.WriteByte('\n')
	}
	return document.Plain(text.Bytes())
}
