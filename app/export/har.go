package export

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/about"
)

// The parts of HAR 1.2. A member that starts with an underscore is an extension.
type (
	harEntry struct {
		Started  string      `json:"startedDateTime"`
		Time     float64     `json:"time"`
		Request  harRequest  `json:"request"`
		Response harResponse `json:"response"`
		Cache    struct{}    `json:"cache"`
		Timings  harTimings  `json:"timings"`
		Comment  string      `json:"comment,omitzero"`

		Direction capture.Direction `json:"_direction"`
		Altered   *harAltered       `json:"_altered,omitzero"`
	}
	// harAltered is the client's side of an exchange that the user or a listener altered.
	harAltered struct {
		By             []string `json:"by"`
		ClientSent     string   `json:"clientSent"`
		ClientReceived string   `json:"clientReceived,omitzero"`
	}
	harMessage struct {
		HTTPVersion string    `json:"httpVersion"`
		Cookies     []harPair `json:"cookies"`
		Headers     []harPair `json:"headers"`
		HeadersSize int       `json:"headersSize"`
		BodySize    int       `json:"bodySize"`
	}
	harRequest struct {
		Method string `json:"method"`
		URL    string `json:"url"`
		harMessage
		Query    []harPair `json:"queryString"`
		PostData harBody   `json:"postData,omitzero"`
	}
	harResponse struct {
		Status     int    `json:"status"`
		StatusText string `json:"statusText"`
		harMessage
		Content     harContent `json:"content"`
		RedirectURL string     `json:"redirectURL"`
		Error       string     `json:"_error,omitzero"`
	}
	harBody struct {
		MIMEType string `json:"mimeType"`
		Text     string `json:"text"`
	}
	harContent struct {
		Size int `json:"size"`
		harBody
	}
	harPair struct {
		Name  string `json:"name"`
		Value string `json:"value"`
	}
	harTimings struct {
		Send    float64 `json:"send"`
		Wait    float64 `json:"wait"`
		Receive float64 `json:"receive"`
	}
)

// HAR writes a capture as HAR 1.2, with an entry for each exchange.
func HAR(ctx context.Context, w io.Writer, store *capture.Store, secrets secret.Set) error {
	s, err := open(ctx, store, secrets)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	separator := "\n"
	// bufio.Writer keeps its first error, which Flush returns.
	const opening = `{"log":{"version":"1.2","creator":{"name":"MCP Loupe","version":%s},"entries":[`
	_, _ = fmt.Fprintf(out, opening, rawjson.Quote(about.Version))
	err = s.each(ctx, func(e entry) error {
		exported, err := s.serverSideEntry(e)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(out, "%s%s", separator, []byte(rawjson.MustEncode(exported)))
		separator = ",\n"
		return err
	})
	if err != nil {
		return err
	}
	_, _ = out.WriteString("\n]}}\n")
	return out.Flush()
}

// serverSideEntry has the request that the server got and the reply that it gave, whatever was done to them on the way.
func (s *source) serverSideEntry(e entry) (harEntry, error) {
	if e.Altered.By == nil {
		return s.harEntry(e), nil
	}
	altered := &harAltered{ClientSent: s.maskBody(e.request.Raw), ClientReceived: s.maskBody(e.reply.Raw)}
	for _, name := range e.Altered.By {
		altered.By = append(altered.By, s.maskText(name))
	}
	names := strings.Join(altered.By, ", ")
	replied := e.Answered()

	var err error
	e.Exchange = e.ServerSide()
	e.request, e.reply, err = s.Messages(e.Exchange)
	withheld := replied && !e.Answered()
	if withheld {
		e.received = capture.Record{Error: "The client's reply came from " + names + ", not from the server."}
		e.receivedBody = capture.Record{}
	}
	exported := s.harEntry(e)
	exported.Comment += " (altered by " + names + ")"
	exported.Altered = altered
	return exported, err
}

func (s *source) harEntry(e entry) harEntry {
	took := float64(e.End.Sub(e.Start)) / float64(time.Millisecond)
	title := s.maskText(strings.TrimSpace(e.Method + " " + e.subject()))
	return harEntry{
		Started:   e.Start.UTC().Format("2006-01-02T15:04:05.000Z"),
		Time:      took,
		Timings:   harTimings{Wait: took},
		Request:   s.request(e, title),
		Response:  s.response(e),
		Comment:   title,
		Direction: e.Dir,
	}
}

func (s *source) request(e entry, title string) harRequest {
	record := cmp.Or(e.sent.HTTP, &capture.HTTP{Method: http.MethodPost})
	body := e.request.Raw
	if body == nil {
		body = e.sentBody.Raw
	}
	address := s.url(e)
	if address == nil || e.sent.HTTP == nil {
		// Browsers accept only http URLs. The .invalid domain is reserved, so this one cannot be real.
		path := "/" + strings.Replace(title, " ", "/", 1)
		address = &url.URL{Scheme: "http", Host: string(e.Dir) + ".mcp.invalid", Path: path}
	}
	request := harRequest{
		Method:     record.Method,
		URL:        address.String(),
		harMessage: s.message(record.Header, body),
		Query:      pairs(address.Query(), s.maskText),
	}
	if len(body) > 0 {
		request.PostData = harBody{cmp.Or(record.Header.Get("Content-Type"), "application/json"), s.maskBody(body)}
	}
	return request
}

func (s *source) response(e entry) harResponse {
	record := e.received.HTTP
	body := e.reply.Raw
	switch {
	case record != nil:
	case e.Answered():
		record = &capture.HTTP{Status: http.StatusOK}
	case e.Kind == jsonrpc.Notification && e.received.Error == "":
		record = &capture.HTTP{Status: http.StatusAccepted}
	default:
		record = &capture.HTTP{} // browsers use status 0 for no response
	}
	mediaType := "application/json" // a reply is exported as JSON, even if it came in an event stream
	if body == nil {
		body = e.receivedBody.Raw
		mediaType = cmp.Or(record.Header.Get("Content-Type"), "text/plain")
	}
	text := s.maskBody(body)
	response := harResponse{
		Status:      record.Status,
		StatusText:  http.StatusText(record.Status),
		harMessage:  s.message(record.Header, body),
		Content:     harContent{len(text), harBody{mediaType, text}},
		RedirectURL: s.maskURL(record.Header.Get("Location")),
	}
	if !e.Answered() {
		response.Error = s.maskText(cmp.Or(e.received.Error, e.Error))
	}
	return response
}

func (s *source) message(header http.Header, body []byte) harMessage {
	headers := pairs(new(secret.Masker).Header(header), s.maskText)
	return harMessage{HTTPVersion: "HTTP/1.1", Headers: headers, HeadersSize: -1, BodySize: len(body)}
}

func pairs(values map[string][]string, mask func(string) string) (all []harPair) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			all = append(all, harPair{name, mask(value)})
		}
	}
	return all
}
