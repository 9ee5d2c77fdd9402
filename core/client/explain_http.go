package client

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/network"
	"mcploupe/internal/core/wire"
)

func explainStatus(label string, response *wire.StatusError) *Error {
	status := "HTTP " + human.Status(response.Status)
	answered := "The server answered " + label + " with " + status
	failure := &Error{Kind: ErrRequest, Summary: answered}
	switch {
	case response.Refused():
		failure = explainRefusal(status, response)
	case response.SessionExpired():
		failure.Kind = ErrConnection
		failure.Summary = "The session has expired"
		failure.Detail = answered + ": it no longer knows this session, perhaps after a restart."
		failure.Hint = "Send the request again, which starts a new session."
	case response.Status/100 == 3:
		failure.Summary = "The server redirects to another URL"
		reason, hint := describeRedirect(response)
		location := human.Line(cmp.Or(response.Header.Get("Location"), "missing"), maxQuoted)
		failure.Detail = fmt.Sprintf("The response is %s with the Location %s. %s", status, location, reason)
		failure.Hint = hint
	case response.RPC != nil:
		failure = refused(label, response.RPC)
		failure.Detail += " (" + status + ")"
	default:
		failure.Detail = describeBody(response)
		failure.Hint = hintForStatus(response.Status)
	}
	failure.HTTPStatus = response.Status
	failure.HTTPHeader = response.Header
	failure.Body = string(response.Body)
	failure.Cause = response
	if response.RPC != nil {
		failure.Code = &response.RPC.Code
		failure.Data = response.RPC.Data
	}
	if response.SessionExpired() {
		failure.Code = new(int64(http.StatusNotFound))
	}
	return failure
}

func describeRedirect(response *wire.StatusError) (reason, hint string) {
	const trustHint = "If you trust that URL, connect to it."
	switch {
	case response.RedirectLoop:
		return fmt.Sprintf("The request had already been redirected %d times, which is the limit.", wire.MaxRedirects),
			"Look for a loop, such as a proxy that removes the trailing slash that the server adds."
	case response.FollowsRedirects:
		return "Only a 307 or 308 within the same origin is followed, because others could leak credentials.", trustHint
	}
	return "Redirects are not followed, because they could leak credentials.", trustHint
}

func explainRefusal(status string, response *wire.StatusError) *Error {
	failure := &Error{
		Kind:    ErrAuthorization,
		Summary: "The server requires authorization",
		Detail:  "The response is " + status + ", with no WWW-Authenticate header.",
		Hint:    "Add an Authorization header with a credential.",
	}
	if challenges := strings.Join(response.Header.Values("WWW-Authenticate"), ", "); challenges != "" {
		failure.Detail = "The response is " + status + ", with WWW-Authenticate: " + human.Cut(challenges, maxQuoted)
	}
	if response.HadCredential {
		failure.Summary = "The server refused the credential in your Authorization header"
		failure.Hint = "Check that the credential is complete, has not expired, is for this server and has the right scope."
	}
	return failure
}

func describeBody(response *wire.StatusError) string {
	if len(response.Body) == 0 {
		return "The response has no body, and so no JSON-RPC response."
	}
	return fmt.Sprintf("The body (%s) is not the JSON-RPC response. It starts: %s",
		cmp.Or(response.Header.Get("Content-Type"), "no content type"), human.Line(string(response.Body), 200))
}

func hintForStatus(status int) string {
	switch {
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return "Check the path: most servers use /mcp, and those with the older HTTP+SSE transport use /sse."
	case status == http.StatusTooManyRequests:
		return "Wait a while, then try again."
	case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout:
		return "A gateway in front of the server answered. Check that the server behind it is running."
	case status >= http.StatusInternalServerError:
		return "The server failed. Check its log."
	case status == http.StatusAccepted || status == http.StatusNoContent:
		return "The server took the request for a notification. It must answer a request in the same HTTP response, " +
			"as JSON or as an event stream."
	case status/100 == 2:
		return "Check that the URL is the MCP endpoint, and not a web page or a sign-in page in front of it."
	}
	return "Check the response's body and headers for the reason."
}

func explainNetwork(err *wire.NetworkError) *Error {
	summary, hint := describeNetwork(err)
	return &Error{Kind: ErrConnection, Summary: summary, Detail: human.Ended(err.Error()), Hint: hint, Cause: err}
}

func describeNetwork(err *wire.NetworkError) (summary, hint string) {
	host := err.Host
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	switch {
	case errors.Is(err, wire.ErrNoBlankLine):
		_, hint = describeUnfinished(true)
		return "The event stream of " + host + " ended inside an event", hint
	case strings.HasPrefix(err.Error(), "proxyconnect"):
		return "Could not reach the proxy for " + host,
			"Check HTTPS_PROXY and HTTP_PROXY, or add the host to NO_PROXY."
	case network.IsRefused(err):
		return "The connection to " + host + " was refused",
			"Nothing is listening there. Check that the server is running, and on that port."
	case isLookup && lookup.IsNotFound:
		return "The host " + lookup.Name + " is unknown",
			"Check the host's spelling, and whether it needs a VPN."
	case isLookup:
		return "The DNS lookup of " + lookup.Name + " failed",
			"Check your network connection."
	case isInvalid && invalid.Reason == x509.Expired:
		return "The certificate of " + host + " has expired or is not yet valid",
			"Renew the certificate, or check this computer's clock."
	case has[x509.HostnameError](err):
		return "The certificate of " + host + " is for another host name",
			"Use a host name that the certificate lists."
	case has[*tls.CertificateVerificationError](err):
		return "The certificate of " + host + " is not trusted",
			"Add the CA certificate under Options, or with --ca-cert."
	case rejectsClientCertificate(err):
		return host + " requires a client certificate that it trusts",
			"Add a client certificate under Options, or with --client-cert and --client-key."
	case has[tls.RecordHeaderError](err) || errors.Is(err, http.ErrSchemeMismatch):
		return host + " does not speak TLS",
			"Try http:// instead of https://."
	case !wire.Unreachable(err):
		return host + " closed the connection without responding",
			"The server may have crashed. Check its log."
	}
	return "Could not reach " + host, "Check the URL and your network connection."
}

// rejectsClientCertificate matches text, because package tls has no type for an alert that the peer sent.
func rejectsClientCertificate(err error) bool {
	text := err.Error()
	return strings.Contains(text, "tls: certificate required") ||
		strings.Contains(text, "tls: bad certificate") ||
		strings.Contains(text, "tls: unknown certificate authority")
}

// has reports whether err is or wraps an E.
func has[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
