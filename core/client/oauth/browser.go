package oauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"mcploupe/core/capture"
	"mcploupe/internal/base/network"
)

const defaultRedirect = "http://127.0.0.1:7392/callback"

// userToken gets a token by the authorization code grant.
func (a *Authorizer) userToken(ctx context.Context, found discovery, next grant, scope string) (err error) {
	listener := newCallback()
	defer listener.close()
	next.Client, err = a.identify(ctx, found, listener, scope)
	if err != nil {
		return err
	}
	verifier := oauth2.GenerateVerifier()
	a.learn(verifier)
	request := oauth2.Config{
		ClientID:    next.Client.ID,
		RedirectURL: listener.address,
		Scopes:      strings.Fields(scope),
		Endpoint:    oauth2.Endpoint{AuthURL: found.issuer.AuthorizationEndpoint},
	}
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", next.Resource)}
	if covers(scope, "offline_access") {
		// Without it, an OpenID issuer ignores the scope and gives no refresh token.
		options = append(options, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	if next.Key != "" {
		options = append(options, oauth2.SetAuthURLParam("dpop_jkt", next.Key.thumbprint()))
	}
	address := request.AuthCodeURL(listener.state, options...)
	var code string
	err = a.step(stepApprove, func(s *step) (summary string, err error) {
		code, err = s.approve(ctx, found.issuer, address, listener)
		return "The issuer sent a code", err
	})
	if err != nil {
		// An issuer that no longer knows a client shows an error page and never redirects. Register again next time.
		if g := a.grant; next.Client.dynamic() && g.Client == next.Client && g.Tokens.Access == "" {
			_ = a.discard(grant{}) // the capture has the failure
		}
		return err
	}
	next.Tokens.Asked = scope
	return a.getToken(ctx, stepExchange, next, fromSignIn, codeForm(code, verifier, listener))
}

func codeForm(code, verifier string, listener *callback) url.Values {
	return url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier}, "redirect_uri": {listener.address},
	}
}

// approve sends the user to the sign-in URL, and returns the authorization code from the redirect.
func (s *step) approve(ctx context.Context, issuer oauthex.AuthServerMeta, address string, listener *callback) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.hint = "Sign in again, and approve the request in the browser."
	s.recordRequest(capture.Record{Note: "for the browser to open"}, http.MethodGet, address, nil)
	if err := s.config.Visit(ctx, address); err != nil {
		return "", err
	}
	var answer url.Values
	select {
	case answer = <-listener.answers:
	case <-ctx.Done():
		return "", fmt.Errorf("the sign-in was not finished: %w", context.Cause(ctx))
	}
	s.learn(answer.Get("code"))
	// RFC 9207: nothing else in an answer from the wrong issuer is to be used or shown.
	named := answer.Get("iss")
	mustMatch := answer.Has("iss") || issuer.AuthorizationResponseIssParameterSupported
	if mustMatch && named != issuer.Issuer {
		s.hint = "The redirect's iss must exactly match the issuer in the metadata."
		if !answer.Has("iss") {
			return "", errors.New("the redirect has no iss, though the issuer's metadata promises one")
		}
		return "", fmt.Errorf("the redirect names the issuer %q, not %q", named, issuer.Issuer)
	}
	s.recordRequest(capture.Record{Note: "the browser came back"}, http.MethodGet, listener.address+"?"+answer.Encode(), nil)
	switch {
	case answer.Has("error"):
		return "", &issuerError{Code: answer.Get("error"), Description: answer.Get("error_description")}
	case answer.Get("code") == "":
		return "", errors.New("the redirect has no code")
	}
	return answer.Get("code"), nil
}

// callback is the loopback listener that the browser is sent back to.
type callback struct {
	state, address, path string
	answers              chan url.Values
	server               *http.Server
	stopped              sync.WaitGroup
}

func newCallback() *callback {
	return &callback{state: rand.Text(), answers: make(chan url.Values, 1)}
}

// listen starts the listener. With anyPort, it uses a free port if the default one is taken.
func (c *callback) listen(given string, anyPort bool) error {
	c.address = cmp.Or(given, defaultRedirect)
	address, err := url.Parse(c.address)
	if err != nil || address.Scheme != "http" || !network.IsLoopback(address.Hostname()) {
		return fmt.Errorf("the redirect URI %q must be http on a loopback address, like %s", given, defaultRedirect)
	}
	host := address.Hostname()
	if network.IsLocalhostName(host) {
		host = "127.0.0.1"
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, cmp.Or(address.Port(), "80")))
	if err != nil && anyPort && given == "" {
		listener, err = net.Listen("tcp", net.JoinHostPort(host, "0"))
	}
	if err != nil {
		return fmt.Errorf("cannot listen for the redirect to %s: %w", c.address, err)
	}
	if given == "" || address.Port() == "0" {
		address.Host = listener.Addr().String()
		c.address = address.String()
	}
	c.path = cmp.Or(address.Path, "/")
	c.server = &http.Server{Handler: c, ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: 64 << 10}
	c.stopped.Go(func() { _ = c.server.Serve(listener) })
	return nil
}

func (c *callback) close() {
	if c.server != nil {
		_ = c.server.Close()
		c.stopped.Wait()
	}
}

// ServeHTTP keeps waiting after a wrong state, so that an old tab cannot end a sign-in.
func (c *callback) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer := r.URL.Query()
	if r.URL.Path != c.path {
		http.NotFound(w, r)
		return
	}
	if subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(c.state)) != 1 {
		const wrongState = "This is not the sign-in that MCP Loupe is waiting for: its state differs."
		http.Error(w, wrongState, http.StatusBadRequest)
		return
	}
	const page = "MCP Loupe received the sign-in response. You can close this tab.\n"
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(page)))
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, page)
	_ = http.NewResponseController(w).Flush() // the listener closes as soon as the answer is taken
	select {
	case c.answers <- answer:
	default:
	}
}
