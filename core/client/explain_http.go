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
	"syscall"

	"mcploupe/internal/base/human"
	"mcploupe/internal/core/wire"
)

func explainStatus(label string, response *wire.StatusError) *Error {
	status := "HTTP " + human.Status(response.Status)
	failure := &Error{Kind: ErrRequest, Summary: "The server answered " + label + " with " + status}
	switch {
	case response.Refused():
		failure = explainRefusal(status, response)
	case response.SessionExpired():
		failure.Kind, failure.Summary = ErrConnection, "The session has expired"
		failure.Detail = "The server answered " + label + " with " + status + ": it no longer knows this session, perhaps after a restart."
		failure.Hint = "Send the request again. A new session is started for it."
	case response.Status/100 == 3:
		failure.Summary = "The server redirects to another address"
		failure.Detail = fmt.Sprintf("It answered %s with the Location %s, which is not followed, so that no credential goes astray.", status, cmp.Or(response.Header.Get("Location"), "missing"))
		failure.Hint = "If you trust that address, connect to it."
	case response.RPC != nil:
		failure = refused(label, response.RPC)
		failure.Detail += " (" + status + ")"
	default:
		failure.Detail, failure.Hint = describeBody(response), hintForStatus(response.Status)
	}
	failure.HTTPStatus, failure.HTTPHeader, failure.Body, failure.Cause = response.Status, response.Header, string(response.Body), response
	if response.RPC != nil {
		failure.Code, failure.Data = &response.RPC.Code, response.RPC.Data
	}
	if response.SessionExpired() {
		failure.Code = new(int64(http.StatusNotFound))
	}
	return failure
}

func explainRefusal(status string, response *wire.StatusError) *Error {
	failure := &Error{
		Kind: ErrAuthorization, Summary: "The server wants authorization",
		Detail: "It answered " + status + ", with no WWW-Authenticate header.",
		Hint:   "Give it a credential in an Authorization header.",
	}
	if challenges := response.Header.Values("WWW-Authenticate"); len(challenges) > 0 {
		failure.Detail = "It answered " + status + ", with WWW-Authenticate: " + human.Cut(strings.Join(challenges, ", "), maxQuoted)
	}
	if response.HadCredential {
		failure.Summary = "The server refused the credential in your Authorization header"
		failure.Hint = "Check that it is whole, has not expired, is meant for this server and has the scope that it needs."
	}
	return failure
}

func describeBody(response *wire.StatusError) string {
	if len(response.Body) == 0 {
		return "The response has no body, and so no JSON-RPC reply."
	}
	return fmt.Sprintf("The body (%s) is not its JSON-RPC reply. It starts: %s",
		cmp.Or(response.Header.Get("Content-Type"), "no content type"), human.Line(string(response.Body), 200))
}

func hintForStatus(status int) string {
	switch {
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return "Check the path: most servers use /mcp, and those with the older HTTP+SSE transport /sse."
	case status == http.StatusTooManyRequests:
		return "Wait a while, then try again."
	case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout:
		return "A gateway in front of the server answered. Check that the server behind it is running."
	case status >= http.StatusInternalServerError:
		return "The server failed. Its own log should say where."
	case status/100 == 2:
		return "Check that the address is the MCP endpoint, and not a web page or a sign-in page in front of it."
	}
	return "The body and the headers of the response may say what the server dislikes."
}

func explainNetwork(network *wire.NetworkError) *Error {
	failure := &Error{Kind: ErrConnection, Detail: human.Ended(network.Err.Error()), Cause: network}
	host := network.Host
	lookup, _ := errors.AsType[*net.DNSError](network)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](network)
	switch {
	case strings.HasPrefix(network.Error(), "proxyconnect"):
		failure.Summary, failure.Hint = "The proxy on the way to "+host+" cannot be reached", "Check HTTPS_PROXY and HTTP_PROXY, or name the host in NO_PROXY."
	case errors.Is(network, syscall.ECONNREFUSED):
		failure.Summary, failure.Hint = "The connection to "+host+" was refused", "Nothing listens there. Check that the server is running, and its port."
	case lookup != nil && lookup.IsNotFound:
		failure.Summary, failure.Hint = "The host "+lookup.Name+" is unknown", "Check its spelling, and whether it needs a VPN."
	case lookup != nil:
		failure.Summary, failure.Hint = "The host "+lookup.Name+" could not be looked up", "Check your network connection."
	case isInvalid && invalid.Reason == x509.Expired:
		failure.Summary, failure.Hint = "The certificate of "+host+" has expired or is not yet valid", "Renew it, or check this computer's clock."
	case has[x509.HostnameError](network):
		failure.Summary, failure.Hint = "The certificate of "+host+" is for another name", "Use a name that the certificate lists."
	case has[*tls.CertificateVerificationError](network):
		failure.Summary, failure.Hint = "The certificate of "+host+" is not trusted", "Give the certificate of the authority that signed it, under Options or with --ca-cert."
	case strings.Contains(network.Error(), "tls: certificate required") || strings.Contains(network.Error(), "tls: bad certificate") || strings.Contains(network.Error(), "tls: unknown certificate authority"):
		// Package tls has no type for the alert that a peer sent.
		failure.Summary, failure.Hint = host+" wants a client certificate that it trusts", "Give one under Options, or with --client-cert and --client-key."
	case has[tls.RecordHeaderError](network) || errors.Is(network, http.ErrSchemeMismatch):
		failure.Summary, failure.Hint = host+" does not speak TLS", "Try http:// in place of https://."
	case !wire.Unreachable(network):
		failure.Summary, failure.Hint = host+" closed the connection without answering", "The server may have crashed. Its own log should say."
	default:
		failure.Summary, failure.Hint = "Could not reach "+host, "Check the address and your network connection."
	}
	return failure
}

func has[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
