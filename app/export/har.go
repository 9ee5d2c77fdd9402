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
	out, separator := bufio.NewWriter(w), "\n"
	// A failure to write stays with out, and comes back from each later call.
	_, _ = fmt.Fprintf(out, `{"log":{"version":"1.2","creator":{"name":"MCP Loupe","version":%s},"entries":[`, rawjson.Quote(about.Version))
	err = s.each(ctx, func(w whole) error {
		_, err := fmt.Fprintf(out, "%s%s", separator, []byte(rawjson.MustEncode(s.entry(w))))
		separator = ",\n"
		return err
	})
	if err != nil {
		return err
	}
	_, _ = out.WriteString("\n]}}\n")
	return out.Flush()
}

func (s *source) entry(w whole) harEntry {
	took := float64(w.End.Sub(w.Start)) / float64(time.Millisecond)
	title := s.text(strings.TrimSpace(w.Method + " " + w.subject()))
	return harEntry{
		Started: w.Start.UTC().Format("2006-01-02T15:04:05.000Z"), Time: took, Timings: harTimings{Wait: took},
		Request: s.request(w, title), Response: s.response(w), Comment: title, Direction: w.Dir,
	}
}

func (s *source) request(w whole, title string) harRequest {
	head, body := cmp.Or(w.sent.HTTP, &capture.HTTP{Method: http.MethodPost}), w.request.Raw
	if body == nil {
		body = w.sentBody.Raw
	}
	address := s.url(w)
	if address == nil || w.sent.HTTP == nil {
		// Browsers take only web addresses, and this name can never be one that exists.
		address = &url.URL{Scheme: "http", Host: string(w.Dir) + ".mcp.invalid", Path: "/" + strings.Replace(title, " ", "/", 1)}
	}
	request := harRequest{Method: head.Method, URL: address.String(), harMessage: s.message(head.Header, body), Query: pairs(address.Query(), s.text)}
	if len(body) > 0 {
		request.PostData = harBody{cmp.Or(head.Header.Get("Content-Type"), "application/json"), s.body(body)}
	}
	return request
}

func (s *source) response(w whole) harResponse {
	head, body := w.received.HTTP, w.reply.Raw
	switch {
	case head != nil:
	case w.Answered():
		head = &capture.HTTP{Status: http.StatusOK}
	case w.Kind == jsonrpc.Notification && w.received.Error == "":
		head = &capture.HTTP{Status: http.StatusAccepted}
	default:
		head = &capture.HTTP{} // the status 0 is how browsers write that no response came
	}
	mediaType := "application/json" // a reply is given by itself, even if it came in an event stream
	if body == nil {
		body, mediaType = w.receivedBody.Raw, cmp.Or(head.Header.Get("Content-Type"), "text/plain")
	}
	text := s.body(body)
	response := harResponse{
		Status: head.Status, StatusText: http.StatusText(head.Status), harMessage: s.message(head.Header, body),
		Content: harContent{len(text), harBody{mediaType, text}}, RedirectURL: s.address(head.Header.Get("Location")),
	}
	if !w.Answered() {
		response.Error = s.text(cmp.Or(w.received.Error, w.Error))
	}
	return response
}

func (s *source) message(header http.Header, body []byte) harMessage {
	return harMessage{HTTPVersion: "HTTP/1.1", Headers: pairs(new(secret.Masker).Header(header), s.text), HeadersSize: -1, BodySize: len(body)}
}

func pairs(values map[string][]string, mask func(string) string) (all []harPair) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			all = append(all, harPair{name, mask(value)})
		}
	}
	return all
}
