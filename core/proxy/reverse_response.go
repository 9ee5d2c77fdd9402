package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/sse"
	"mcploupe/internal/core/wire"
)

// respond passes the server's response on.
func (p *reverse) respond(x *exchange, response *http.Response) {
	asked, status := x.r.Header.Get(mcpheader.Session), response.StatusCode
	if id := cmp.Or(response.Header.Get(mcpheader.Session), asked); id != "" && status/100 == 2 && p.find(id) == nil {
		x.name(id)
		p.keep(id, x.conversation)
	}
	if status == http.StatusNotFound || x.r.Method == http.MethodDelete && status/100 == 2 {
		defer p.drop(asked)
	}
	switch encoding := response.Header.Get("Content-Encoding"); {
	case encoding != "" && encoding != "identity":
		x.writeHead(status)
		x.passCompressed(response)
	case mediaType(response.Header) == mediaStream:
		if !x.quiet() {
			x.w.Header().Del("Content-Length") // an event may change
		}
		x.writeHead(status)
		p.passEvents(x, response.Body)
	default:
		x.passWhole(response)
	}
}

// copyRest passes a body unread. If the server breaks it off, so do we.
func (x *exchange) copyRest(body io.Reader) {
	if _, err := io.Copy(x, body); err != nil {
		panic(http.ErrAbortHandler)
	}
}

// passCompressed passes a body with no event, and records it if it is a reply in gzip.
func (x *exchange) passCompressed(response *http.Response) {
	defer x.giveUp(capture.OutcomeCancelled, "The reply was compressed, and passed unread.")
	if x.id != "" && mediaType(response.Header) == mediaJSON {
		if plain, err := gzip.NewReader(io.TeeReader(response.Body, x)); err == nil {
			reply, _ := readUpTo(plain, x.link.MaxMessage) // damage shows in the record
			x.observeLater(capture.ToClient, reply)
			x.forget(x.id)
		}
	}
	x.copyRest(response.Body)
}

// passWhole passes a body that is no event stream.
func (x *exchange) passWhole(response *http.Response) {
	body, err := readUpTo(response.Body, x.link.MaxMessage)
	body.Via = x.id
	sent := body.Raw
	isMessage := len(sent) > 0 && mediaType(response.Header) == mediaJSON && x.r.Method == http.MethodPost
	if response.StatusCode/100 != 2 {
		isMessage = isMessage && x.id != "" && envelope(sent).Kind == jsonrpc.Response
	}
	if isMessage && !x.quiet() {
		if sent = x.fromServer(body, func() {}); len(sent) != len(body.Raw) {
			x.w.Header().Set("Content-Length", strconv.Itoa(len(sent)))
		}
		x.writeHead(response.StatusCode)
	} else if x.writeHead(response.StatusCode); isMessage {
		x.observeLater(capture.ToClient, body)
	} else if len(sent) > 0 {
		x.add(capture.Record{Kind: capture.KindHTTPBody, Raw: sent, Truncated: body.Truncated})
	}
	if !isMessage && response.StatusCode/100 != 2 {
		x.giveUp(capture.OutcomeFailed, "HTTP "+human.Status(response.StatusCode))
	}
	_, _ = x.w.Write(sent) // there is nobody left to tell
	if err != nil {
		_, _ = x.Write(nil)
		panic(http.ErrAbortHandler)
	} else if body.Truncated {
		x.copyRest(response.Body)
	}
}

// passEvents passes each event as soon as it is whole.
func (p *reverse) passEvents(x *exchange, body io.Reader) {
	var running sync.WaitGroup
	defer running.Wait()
	toClient := &sink{to: x}
	toClient.line([]byte{}, "") // the head does not wait for an event
	source := &eventBytes{source: bufio.NewReader(body), blank: func(raw []byte) { toClient.line(raw, "") }}
	for events := sse.NewReader(source, x.link.MaxMessage); ; {
		event, err := events.Next()
		raw, packet := source.taken(), wire.Packet{Raw: event.Data, SSE: &event.SSE, Via: x.id, Truncated: errors.Is(err, sse.ErrTooLarge)}
		switch {
		case err != nil:
			if packet.Truncated {
				x.observeLater(capture.ToClient, packet)
			}
			running.Wait()
			if toClient.line(raw, ""); packet.Truncated {
				x.copyRest(source.source)
			} else if !errors.Is(err, io.EOF) {
				panic(http.ErrAbortHandler)
			}
			return
		case len(event.Data) == 0 || event.Event != "" && event.Event != "message":
			x.add(capture.Record{Kind: capture.KindStream, SSE: &event.SSE, Raw: event.Data})
			if path, ok := p.endpointOf(event); ok {
				p.keep(path, x.conversation)
				defer p.drop(path)
				raw = withData(raw, event, []byte(path))
			}
			toClient.line(raw, "")
		case x.quiet():
			x.observeLater(capture.ToClient, packet)
			toClient.line(raw, "")
		default:
			inTurn(&running, func(stepAside func()) { toClient.line(withData(raw, event, x.fromServer(packet, stepAside)), "") })
		}
	}
}

// endpointOf returns where an HTTP+SSE server wants messages, as a path that leads through the tap.
func (p *reverse) endpointOf(event sse.Event) (path string, ok bool) {
	if event.Event != "endpoint" {
		return "", false
	}
	address, err := p.address.Parse(strings.TrimSpace(string(event.Data)))
	if err != nil || address.Scheme != p.address.Scheme || !strings.EqualFold(address.Host, p.address.Host) {
		return "", false
	}
	return address.RequestURI(), true
}

// withData returns an event's bytes with other data, or nil for none.
func withData(raw []byte, event sse.Event, data []byte) []byte {
	if data == nil {
		return nil
	} else if bytes.Equal(data, event.Data) {
		return raw
	}
	var changed []byte
	for line := range bytes.FieldsFuncSeq(bytes.TrimPrefix(raw, []byte("\uFEFF")), func(r rune) bool { return r == '\r' || r == '\n' }) {
		if name, _, _ := bytes.Cut(line, []byte(":")); string(name) != "data" {
			changed = append(append(changed, line...), '\n')
		}
	}
	return slices.Concat(changed, []byte("data: "), oneLine(data), []byte("\n\n"))
}

// eventBytes feeds a reader of events a line at a time, and so knows the bytes of each event.
type eventBytes struct {
	source *bufio.Reader
	// blank gets line endings that stand between events, before more is waited for.
	blank func([]byte)
	raw   []byte
}

func (e *eventBytes) taken() []byte {
	raw := e.raw
	e.raw = nil
	return raw
}

func (e *eventBytes) Read(buffer []byte) (int, error) {
	if len(e.raw) > 0 && len(bytes.TrimLeft(e.raw, "\r\n")) == 0 {
		e.blank(e.taken())
	}
	if _, err := e.source.Peek(1); err != nil {
		return 0, err
	}
	chunk, _ := e.source.Peek(min(e.source.Buffered(), len(buffer)))
	if end := bytes.IndexAny(chunk, "\r\n"); end >= 0 && bytes.HasPrefix(chunk[end:], []byte("\r\n")) {
		chunk = chunk[:end+2]
	} else if end >= 0 {
		chunk = chunk[:end+1]
	}
	e.raw = append(e.raw, chunk...)
	return e.source.Read(buffer[:len(chunk)])
}
