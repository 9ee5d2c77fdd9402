package transport

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"
	"net/url"

	"mcploupe/core/capture"
	"mcploupe/internal/base/network"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/mcpheader"
	"mcploupe/internal/core/wire"
)

// httpResponse is a recorded HTTP response.
type httpResponse struct {
	*http.Response
	exchange int64
	// masked is the response's headers, with credentials masked.
	masked http.Header
	// token is the authorizer's, if the request carried it.
	token string

	// abort ends a read of the body that is under way.
	abort context.CancelFunc
}

func (r *httpResponse) close() {
	_ = r.Body.Close()
	r.abort()
}

func mediaType(response *httpResponse) string {
	name, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return name
}

func (r *httpResponse) statusError(body []byte) *wire.StatusError {
	return &wire.StatusError{
		Status:        r.StatusCode,
		Header:        r.masked,
		Body:          body[:min(len(body), bodyStartSize)],
		HadSession:    r.Request.Header.Get(mcpheader.Session) != "",
		HadCredential: r.token == "" && r.Request.Header.Get("Authorization") != "",
		Token:         r.token,
		Peer:          network.Peer(r.Request.Context()),
	}
}

// do sends one request, and records its headers and those of the response.
func (c *httpConn) do(ctx context.Context, method string, header http.Header, body []byte, exchange int64) (*httpResponse, error) {
	address := cmp.Or(c.messageEndpoint(), c.settings.URL)
	ctx, abort := context.WithCancel(ctx)
	request, err := http.NewRequestWithContext(network.WatchPeer(ctx), method, address, bytes.NewReader(body))
	if err != nil {
		abort()
		return nil, err
	}
	for name, values := range c.settings.Header {
		header[http.CanonicalHeaderKey(name)] = values
	}
	var token string
	if c.settings.Authorizer != nil && header.Get("Authorization") == "" && request.URL.User == nil {
		token = c.settings.Authorizer.Token(ctx)
	}
	if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	request.Header = header
	if host := header.Get("Host"); host != "" {
		request.Host = host
	}

	var masker secret.Masker
	sent := capture.HTTP{Method: method, URL: masker.URL(address), Header: masker.Header(header)}
	seq := c.peer.Link.Record(capture.Record{
		Kind: capture.KindHTTPRequest, Exchange: exchange, HTTP: &sent, Masked: len(masker.Found) > 0,
	})
	if exchange == capture.NewExchange {
		exchange = seq
	}
	response, err := c.client.Do(request)
	if err != nil {
		// A url.Error repeats the URL, which may hold a credential.
		if wrapper, ok := errors.AsType[*url.Error](err); ok {
			err = wrapper.Err
		}
		if ctx.Err() == nil {
			c.peer.Link.Record(capture.Record{Kind: capture.KindHTTPResponse, Exchange: exchange, Error: err.Error()})
		}
		abort()
		return nil, &wire.NetworkError{Host: request.URL.Host, Err: err}
	}
	if method == http.MethodPost && response.StatusCode/100 == 2 {
		c.peer.Link.SetClosesConnections(response.Close)
	}
	masker = secret.Masker{}
	received := capture.HTTP{Status: response.StatusCode, Header: masker.Header(response.Header)}
	c.peer.Link.Record(capture.Record{
		Kind: capture.KindHTTPResponse, Exchange: exchange, HTTP: &received, Masked: len(masker.Found) > 0,
	})
	return &httpResponse{Response: response, exchange: exchange, masked: received.Header, token: token, abort: abort}, nil
}
