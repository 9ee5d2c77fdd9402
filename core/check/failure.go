package check

import (
	"fmt"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
)

// clientErrorCodes are the errors with which a correct server asks more of the client.
var clientErrorCodes = []int64{
	schema.CodeHeaderMismatch, schema.CodeMissingCapability, schema.CodeUnsupportedRevision, schema.CodeURLElicitation,
}

// mustImplement reports whether the server's protocol version and capabilities require a method.
// Methods that name a tool, prompt or resource are left out: some servers answer an unknown name with -32601.
func (r *run) mustImplement(conn *connection, req *request) bool {
	stateless := req.version.Stateless()
	offered := conn.capabilities
	if stateless {
		offered = r.discovered
	}
	subscribes := offered.Resources != nil && offered.Resources.Subscribe
	switch req.method {
	case schema.MethodPing:
		return !stateless && conn.version != ""
	case schema.MethodListTools:
		return offered.Tools != nil
	case schema.MethodListPrompts:
		return offered.Prompts != nil
	case schema.MethodListResources:
		return offered.Resources != nil
	case schema.MethodComplete:
		return offered.Completions != nil
	case schema.MethodSetLogLevel:
		return !stateless && offered.Logging != nil
	case schema.MethodSubscribe, schema.MethodUnsubscribe:
		return !stateless && subscribes
	case schema.MethodListen:
		return stateless && subscribes
	}
	return false
}

// takeFailedProbe reports, once, whether a request was a probe that failed, and whether that was the server's fault.
func (r *run) takeFailedProbe(req *request) (blamed, probed bool) {
	blamed, probed = r.checker.failedProbes[req.exchange]
	delete(r.checker.failedProbes, req.exchange)
	return blamed, probed
}

// checkError reports an error reply only if the request is known to be valid.
func (r *run) checkError(conn *connection, req *request, failure *jsonrpc.Error, at site) {
	blamed, probed := r.takeFailedProbe(req)
	unknown := failure.Code == jsonrpc.CodeMethodNotFound
	answer := fmt.Sprintf("error %d: %s", failure.Code, failure.Message)
	switch {
	case probed && (!blamed || slices.Contains(clientErrorCodes, failure.Code)):
		at.add(cannotCheck, "The server needs more from the client. It returned "+answer)
	case req.method == noSuchMethod:
		if probed && !unknown {
			at.add(unknownCode, fmt.Sprintf("An unknown method returned error %d instead of -32601.", failure.Code))
		}
	case probed && r.readsView(req):
		at.subject = "view " + req.name
		at.add(appUnreadable, "A tool names this view, but reading it returned "+answer)
	case unknown && r.mustImplement(conn, req):
		at.add(brokenCapability, "The server must implement this method, but returned "+answer)
	case probed && mustSucceed(req, failure.Code):
		at.add(brokenCapability, "A valid request for "+req.label()+" returned "+answer)
	}
}

// mustSucceed reports whether a correct server could not have answered a probe with this error code.
func mustSucceed(req *request, code int64) bool {
	switch req.method {
	case schema.MethodSubscribe, schema.MethodUnsubscribe, schema.MethodListen:
		return false // the resource is made up
	case schema.MethodListTemplates:
		return code != jsonrpc.CodeMethodNotFound // templates have no capability of their own
	case schema.MethodComplete:
		return code != jsonrpc.CodeInvalidParams // not every argument has suggestions
	}
	return true
}

// checkNoReply reports a probe that got no reply. Other requests are ignored, since their timeout may be too short.
func (r *run) checkNoReply(conn *connection, req *request, record capture.Record) {
	blamed, probed := r.takeFailedProbe(req)
	at := site{r.traffic, req.method, req.exchange, []byte(record.Error)}
	switch timedOut := record.Outcome == capture.OutcomeTimeout; {
	case !probed:
	case !blamed || timedOut && conn.lastServerRequest > req.exchange:
		at.add(cannotCheck, "The request for "+req.label()+" could not be completed.")
	case timedOut:
		at.add(noReply, "The request for "+req.label()+" timed out.")
	case req.method == noSuchMethod && conn.http:
		at.add(unknownCode, "An unknown method returned an HTTP error instead of error -32601.")
	case req.method == noSuchMethod:
		at.add(noReply, "The server closed the connection after a request for an unknown method.")
	default:
		at.add(brokenCapability, "A valid request for "+req.label()+" failed without a reply.")
	}
}

func (r *request) label() string {
	if r.name == "" || r.name == noSuchResource {
		return r.method
	}
	return r.method + " " + r.name
}
