package proxy

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/streamable"
)

// refuse posts a listener's error for a request that the server sent in a response, unless refusal is nil.
// It goes to endpoint, with the headers of the client's own request.
func (p *reverse) refuse(x *exchange, carrier *http.Response, endpoint *url.URL, refusal []byte) {
	if refusal == nil {
		return
	}
	request := carrier.Request.Clone(p.tap.ctx)
	request.Method = http.MethodPost
	request.URL = endpoint
	for _, name := range []string{"Last-Event-ID", mcpheader.Method, mcpheader.Name} {
		request.Header.Del(name)
	}
	request.Header.Set("Content-Type", streamable.MediaJSON)
	request.Header.Set("Accept", streamable.MediaJSON+", "+streamable.MediaEvents)
	if id := cmp.Or(carrier.Header.Get(mcpheader.Session), x.SessionID()); id != "" {
		request.Header.Set(mcpheader.Session, id)
	}
	setBody(request, refusal)
	response, err := p.roundTrip(x, request)
	if err == nil {
		_ = response.Body.Close()
		if !isSuccess(response.StatusCode) {
			err = errors.New("HTTP " + human.Status(response.StatusCode))
		}
	}
	if err != nil {
		note := "Could not send a listener's error to the server: " + err.Error()
		x.recordLater(capture.Record{Kind: capture.KindNote, Note: note})
	}
}
