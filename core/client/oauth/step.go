package oauth

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/network"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/wire"
)

// The steps, as the user reads them.
const (
	stepResource = "Find the resource's metadata"
	stepIssuer   = "Find the issuer's metadata"
	stepClient   = "Register the client"
	stepApprove  = "Sign in with the browser"
	stepExchange = "Exchange the code for a token"
	stepMachine  = "Get a token with client credentials"
	stepRefresh  = "Refresh the token"
	stepUse      = "Use the token"
	stepRevoke   = "Revoke the tokens"
	stepRemove   = "Remove the tokens from the keyring"
	stepKey      = "Choose a key for DPoP"

	stepProvider        = "Find the identity provider's metadata"
	stepProviderApprove = "Sign in at the identity provider"
	stepIDToken         = "Exchange the code for an ID token"
	stepIDJAG           = "Exchange the ID token for an ID-JAG"
	stepAssertion       = "Exchange the ID-JAG for a token"
)

const (
	maxBody        = 1 << 20
	maxLine        = 1000
	requestTimeout = 30 * time.Second
)

// step records the traffic of one step, with its credentials masked.
type step struct {
	*Authorizer
	exchange int64
	// hint is what to try, should the step fail now.
	hint string
	// warnings are the deviations from OAuth that the step went past.
	warnings []string
	// header and mediaType are those of the latest response.
	header    http.Header
	mediaType string
}

// warn notes a deviation, which the step's last record carries as its fault.
func (s *step) warn(sentence string) { s.warnings = append(s.warnings, sentence) }

// step runs work, which returns a summary, and turns its error into a *wire.AuthError.
func (a *Authorizer) step(name string, work func(*step) (string, error)) error {
	s := &step{Authorizer: a, exchange: capture.NewExchange}
	s.exchange = s.record(capture.Record{Kind: capture.KindAuth, Method: name})
	summary, err := work(s)
	if err == nil {
		fault := s.line(strings.Join(s.warnings, " "))
		s.record(capture.Record{
			Kind: capture.KindAuth, Method: name, Outcome: capture.OutcomeOK, Note: s.line(summary), Fault: fault,
		})
		return nil
	}
	if errors.Is(err, errPrivate) {
		s.hint = "A public server may not direct a client into a private network. " +
			"If you trust this server, add your own Authorization header."
	}
	err = &maskedError{s.line(err.Error()), err}
	s.record(capture.Record{
		Kind: capture.KindAuth, Method: name, Outcome: capture.OutcomeFailed, Note: s.hint, Error: err.Error(),
	})
	return &wire.AuthError{Step: name, Hint: s.hint, Exchange: s.exchange, Err: err}
}

type maskedError struct {
	text  string
	cause error
}

func (e *maskedError) Error() string { return e.text }
func (e *maskedError) Unwrap() error { return e.cause }

// line masks text and fits it on one line.
func (s *step) line(text string) string {
	return human.Line(s.maskKnown(new(secret.Masker).URL(text)), maxLine)
}

func (s *step) record(record capture.Record) int64 {
	if s.config.Capture == nil {
		return 0
	}
	record.Exchange = s.exchange
	return s.config.Capture.Append(record)
}

func (s *step) client() *http.Client {
	return &http.Client{Transport: s, CheckRedirect: network.NoRedirects}
}

func (s *step) send(ctx context.Context, method, address string, header http.Header, body string) (int, []byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	maps.Copy(request.Header, header)
	response, err := s.client().Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return 0, nil, fmt.Errorf("the request to %s failed: %w", address, failure.Err)
	}
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	s.header = response.Header
	s.mediaType, _, _ = mime.ParseMediaType(response.Header.Get("Content-Type"))
	answer, err := io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

// RoundTrip records a request and its whole response, within limits of time and size.
func (s *step) RoundTrip(request *http.Request) (*http.Response, error) {
	timedOut := fmt.Errorf("no response within %s", requestTimeout)
	ctx, cancel := context.WithTimeoutCause(request.Context(), requestTimeout, timedOut)
	defer cancel()
	request = request.Clone(ctx)
	request.Header.Set("Accept", "application/json")
	s.recordRequest(capture.Record{}, request.Method, request.URL.String(), request.Header)
	if request.GetBody != nil {
		if body, err := request.GetBody(); err == nil {
			sent, _ := io.ReadAll(body) // it is in memory
			s.recordBody(capture.ToServer, sent)
		}
	}
	response, err := s.guard.send(request)
	if err != nil {
		s.record(capture.Record{Kind: capture.KindHTTPResponse, Error: s.line(err.Error())})
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxBody+1))
	_ = response.Body.Close()
	s.mask(string(body)) // learn the body's credentials first, in case a header repeats them
	header, masked := s.maskHeader(response.Header)
	received := capture.HTTP{Status: response.StatusCode, Header: header}
	s.record(capture.Record{Kind: capture.KindHTTPResponse, HTTP: &received, Masked: masked})
	// A part of a body is not recorded, since a token that was cut off would not be recognized.
	if err != nil {
		return nil, err
	}
	if len(body) > maxBody {
		return nil, fmt.Errorf("the response is larger than %s", human.Size(maxBody))
	}
	s.recordBody(capture.ToClient, body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func (s *step) recordRequest(record capture.Record, method, address string, header http.Header) {
	record.Kind = capture.KindHTTPRequest
	record.HTTP = &capture.HTTP{Method: method, URL: new(secret.Masker).URL(s.mask(address))}
	record.HTTP.Header, record.Masked = s.maskHeader(header)
	record.Masked = record.Masked || record.HTTP.URL != address
	s.record(record)
}

func (s *step) recordBody(dir capture.Direction, body []byte) {
	if len(body) > 0 {
		masked := s.mask(string(body))
		s.record(capture.Record{Kind: capture.KindHTTPBody, Dir: dir, Raw: []byte(masked), Masked: masked != string(body)})
	}
}
