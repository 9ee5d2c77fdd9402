package transport

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"mime"
	"net/http"
	"net/url"
	"strings"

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
	// wantsNonce is set if the server asks for the request again, with its DPoP nonce in the proof.
	wantsNonce bool
	// followsRedirects and redirectLoop say why a redirect was not followed.
	followsRedirects, redirectLoop bool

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

		FollowsRedirects: r.followsRedirects,
		RedirectLoop:     r.redirectLoop,
		Peer:             network.Peer(r.Request.Context()),
	}
}

// do sends a request, and follows the redirects that the settings allow.
func (c *httpConn) do(ctx context.Context, method string, header http.Header, body []byte, exchange int64) (*httpResponse, error) {
	address := cmp.Or(c.messageEndpoint(), c.settings.URL)
	for followed := 0; ; followed++ {
		request := httpRequest{method: method, address: address, header: header, body: body}
		response, err := c.doOnce(ctx, request, exchange)
		if err == nil && response.wantsNonce {
			response.close()
			response, err = c.doOnce(ctx, request, response.exchange)
		}
		if err != nil || !c.settings.FollowRedirects {
			return response, err
		}
		next := wire.SafeRedirect(response.Response)
		response.followsRedirects = true
		response.redirectLoop = next != nil && followed == wire.MaxRedirects
		if next == nil || response.redirectLoop {
			if followed > 0 && response.StatusCode/100 != 3 {
				c.noteRedirect(address)
			}
			return response, nil
		}
		response.close()
		address = next.String()
		exchange = response.exchange
	}
}

// noteRedirect puts the connection's first redirect into the log. Each exchange has the headers of its own.
func (c *httpConn) noteRedirect(address string) {
	first := c.peer.Link.SetRedirect(new(secret.Masker).URL(address))
	if first {
		note := "Followed a redirect to " + c.peer.Link.Redirect() + ". Connect to that URL to avoid the redirect."
		c.peer.Link.Record(capture.Record{Kind: capture.KindNote, Note: note})
	}
}

type httpRequest struct {
	method, address string
	header          http.Header
	body            []byte
}

// doOnce sends one request, and records its headers and those of the response.
func (c *httpConn) doOnce(ctx context.Context, asked httpRequest, exchange int64) (*httpResponse, error) {
	header := asked.header.Clone()
	ctx, abort := context.WithCancel(ctx)
	var timer phaseTimer
	watched := network.WatchPeer(timer.watch(ctx))
	request, err := http.NewRequestWithContext(watched, asked.method, asked.address, bytes.NewReader(asked.body))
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
	request.Header = header
	if host := header.Get("Host"); host != "" {
		request.Host = host
	}
	var proved bool
	if token != "" {
		proved = wire.SetToken(c.settings.Authorizer, request, token)
	}

	var masker secret.Masker
	sent := capture.HTTP{Method: asked.method, URL: masker.URL(asked.address), Header: masker.Header(header)}
	seq := c.peer.Link.Record(capture.Record{
		Kind: capture.KindHTTPRequest, Exchange: exchange, HTTP: &sent, Masked: len(masker.Found) > 0,
	})
	if exchange == capture.NewExchange {
		exchange = seq
	}
	response, err := c.client.Do(request)
	if err != nil {
		err = c.requestError(request.URL.Host, err)
		if ctx.Err() == nil {
			c.peer.Link.Record(capture.Record{Kind: capture.KindHTTPResponse, Exchange: exchange, Error: err.Error()})
		}
		abort()
		return nil, err
	}
	if asked.method == http.MethodPost && response.StatusCode/100 == 2 {
		c.peer.Link.SetClosesConnections(response.Close)
	}
	masker = secret.Masker{}
	received := capture.HTTP{Status: response.StatusCode, Header: masker.Header(response.Header), Timing: timer.timing()}
	c.peer.Link.Record(capture.Record{
		Kind: capture.KindHTTPResponse, Exchange: exchange, HTTP: &received, Masked: len(masker.Found) > 0,
	})
	recorded := &httpResponse{Response: response, exchange: exchange, masked: received.Header, token: token, abort: abort}
	if proved {
		recorded.wantsNonce = wire.KeepNonce(c.settings.Authorizer, response)
	}
	return recorded, nil
}

// requestError classifies the error of a request that got no usable response.
func (c *httpConn) requestError(host string, err error) error {
	// A url.Error repeats the URL, which may hold a credential.
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	// Package http has no type for this error, in either version of HTTP.
	text := err.Error()
	overLimit := strings.Contains(text, "response headers exceeded") || strings.Contains(text, "header list larger than")
	if own, ok := c.client.Transport.(*http.Transport); ok && overLimit && own.MaxResponseHeaderBytes > 0 {
		return &wire.LimitError{Bytes: int(own.MaxResponseHeaderBytes), Part: "the response headers"}
	}
	return &wire.NetworkError{Host: host, Err: err}
}
