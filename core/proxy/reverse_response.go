package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/sse"
	"mcploupe/internal/core/streamable"
	"mcploupe/internal/core/wire"
)

// respond forwards the server's response.
func (p *reverse) respond(x *exchange, response *http.Response) {
	status := response.StatusCode
	id := cmp.Or(response.Header.Get(mcpheader.Session), x.SessionID())
	if id != "" && isSuccess(status) && p.find(id) == nil {
		x.setSessionID(id)
		p.keep(id, x.conversation)
	}
	if status == http.StatusNotFound || x.Request.Method == http.MethodDelete && isSuccess(status) {
		defer p.drop(x.SessionID())
	}
	switch encoding := response.Header.Get("Content-Encoding"); {
	case encoding != "" && encoding != "identity":
		x.WriteHeader(status)
		x.forwardCompressed(response)
	case streamable.MediaType(response.Header) == streamable.MediaEvents:
		if !x.passThrough() {
			x.Writer.Header().Del("Content-Length") // an event may change
		}
		x.WriteHeader(status)
		p.forwardEvents(x, response)
	default:
		p.forwardBody(x, response)
	}
}

func isSuccess(status int) bool { return status/100 == 2 }

// copyRest forwards a body without parsing it. If the server aborts it, the client's response is aborted too.
func (x *exchange) copyRest(body io.Reader) {
	if _, err := io.Copy(x, body); err != nil {
		panic(http.ErrAbortHandler)
	}
}

// forwardCompressed forwards a body without running listeners, and records it if it is a reply in gzip.
func (x *exchange) forwardCompressed(response *http.Response) {
	defer x.giveUp(capture.OutcomeCancelled, "The reply was compressed, so it was forwarded without being read.")
	if x.ID != "" && streamable.MediaType(response.Header) == streamable.MediaJSON {
		if plain, err := gzip.NewReader(io.TeeReader(response.Body, x)); err == nil {
			reply, _ := streamable.ReadPacket(plain, x.link.MaxMessage) // damage shows in the record
			x.observeLater(capture.ToClient, reply)
			x.cancelCall(x.ID)
		}
	}
	x.copyRest(response.Body)
}

// forwardBody forwards a body that is not an event stream.
func (p *reverse) forwardBody(x *exchange, response *http.Response) {
	body, err := streamable.ReadPacket(response.Body, x.link.MaxMessage)
	body.Via = x.ID
	sent := body.Raw
	isJSON := streamable.MediaType(response.Header) == streamable.MediaJSON
	isMessage := len(sent) > 0 && isJSON && x.Request.Method == http.MethodPost
	if !isSuccess(response.StatusCode) {
		isMessage = isMessage && x.ID != "" && envelope(sent).Kind == jsonrpc.Response
	}
	switch {
	case isMessage && !x.passThrough():
		result := x.fromServer(body, noYield)
		p.refuse(x, response, response.Request.URL, result.answer)
		sent = result.forward
		if len(sent) != len(body.Raw) {
			x.Writer.Header().Set("Content-Length", strconv.Itoa(len(sent)))
		}
		x.WriteHeader(response.StatusCode)
	case isMessage:
		x.WriteHeader(response.StatusCode)
		x.observeLater(capture.ToClient, body)
	default:
		x.WriteHeader(response.StatusCode)
		if len(sent) > 0 {
			x.Record(capture.Record{Kind: capture.KindHTTPBody, Raw: sent, Truncated: body.Truncated})
		}
	}
	if !isMessage && !isSuccess(response.StatusCode) {
		x.giveUp(capture.OutcomeFailed, "HTTP "+human.Status(response.StatusCode))
	}
	_, _ = x.Writer.Write(sent) // fails only if the client has gone
	if err != nil {
		_, _ = x.Write(nil)
		panic(http.ErrAbortHandler)
	}
	if body.Truncated {
		x.copyRest(response.Body)
	}
}

// forwardEvents forwards each event as soon as it is complete.
func (p *reverse) forwardEvents(x *exchange, response *http.Response) {
	var running inFlight
	defer running.wait()
	toClient := &sink{to: x}
	toClient.writeLine([]byte{}, "") // sends the headers before the first event
	source := &eventBytes{source: bufio.NewReader(response.Body), blank: func(raw []byte) { toClient.writeLine(raw, "") }}
	events := sse.NewReader(source, x.link.MaxMessage)
	postURL := response.Request.URL
	for {
		event, err := events.Next()
		raw := source.takeRaw()
		packet := wire.Packet{Raw: event.Data, SSE: &event.SSE, Via: x.ID, Truncated: errors.Is(err, sse.ErrTooLarge)}
		switch {
		case err != nil:
			if packet.Truncated {
				packet.Exceeded = wire.EventLimit(err)
				x.observeLater(capture.ToClient, packet)
			}
			running.wait()
			toClient.writeLine(raw, "")
			if packet.Truncated {
				x.copyRest(source.source)
			} else if !errors.Is(err, io.EOF) {
				panic(http.ErrAbortHandler)
			}
			return
		case len(event.Data) == 0 || event.Event != "" && event.Event != "message":
			x.Record(capture.Record{Kind: capture.KindStream, SSE: &event.SSE, Raw: event.Data})
			if path, ok := endpointOf(event, response.Request.URL); ok {
				p.keep(path, x.conversation)
				defer p.drop(path)
				postURL = withRequestURI(postURL, path)
				raw = withData(raw, event, []byte(path))
			}
			toClient.writeLine(raw, "")
		case x.passThrough():
			x.observeLater(capture.ToClient, packet)
			toClient.writeLine(raw, "")
		default:
			endpoint := postURL
			running.inOrder(len(packet.Raw), func(yield func()) {
				result := x.fromServer(packet, yield)
				toClient.writeLine(withData(raw, event, result.forward), "")
				p.refuse(x, response, endpoint, result.answer)
			})
		}
	}
}

// endpointOf returns where an HTTP+SSE server wants messages, as a path that leads through the tap.
func endpointOf(event sse.Event, stream *url.URL) (path string, ok bool) {
	if event.Event != "endpoint" {
		return "", false
	}
	target, err := stream.Parse(strings.TrimSpace(string(event.Data)))
	if err != nil || !wire.SameOrigin(target, stream) {
		return "", false
	}
	return target.RequestURI(), true
}

// withRequestURI returns an address with another path and query. Its host stays, even if the path starts with "//".
func withRequestURI(address *url.URL, uri string) *url.URL {
	target, err := url.ParseRequestURI(uri)
	if err != nil {
		return address
	}
	target.Scheme = address.Scheme
	target.Host = address.Host
	return target
}

// withData returns an event's bytes with other data, or nil for none.
func withData(raw []byte, event sse.Event, data []byte) []byte {
	if data == nil {
		return nil
	}
	if bytes.Equal(data, event.Data) {
		return raw
	}
	var changed []byte
	isLineEnd := func(r rune) bool { return r == '\r' || r == '\n' }
	for line := range bytes.FieldsFuncSeq(bytes.TrimPrefix(raw, []byte("\uFEFF")), isLineEnd) {
		if name, _, _ := bytes.Cut(line, []byte(":")); string(name) != "data" {
			changed = append(append(changed, line...), '\n')
		}
	}
	return slices.Concat(changed, []byte("data: "), oneLine(data), []byte("\n\n"))
}

// eventBytes feeds an sse.Reader one line at a time, so that it knows the exact bytes of each event.
type eventBytes struct {
	source *bufio.Reader
	// blank gets the line endings between events, so that they are forwarded without waiting for the next event.
	blank func([]byte)
	raw   []byte
}

func (e *eventBytes) takeRaw() []byte {
	raw := e.raw
	e.raw = nil
	return raw
}

func (e *eventBytes) Read(buffer []byte) (int, error) {
	if len(e.raw) > 0 && len(bytes.TrimLeft(e.raw, "\r\n")) == 0 {
		e.blank(e.takeRaw())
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
