package check

import (
	"fmt"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
)

// aboutTheClient has the codes with which a sound server says that the client must do more.
var aboutTheClient = []int64{schema.CodeHeaderMismatch, schema.CodeMissingCapability, schema.CodeUnsupportedRevision, schema.CodeURLElicitation}

// promised reports whether the server must know a method, by its revision and its capabilities.
// Methods that name a tool, prompt or resource are left out: some servers answer an unknown name with -32601.
func (r *run) promised(conn *connection, asked *request) bool {
	offered, stateless := conn.capabilities, asked.revision.Stateless()
	if stateless {
		offered = r.discovered
	}
	subscribes := offered.Resources != nil && offered.Resources.Subscribe
	switch asked.method {
	case schema.MethodPing:
		return !stateless && conn.revision != ""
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

// probed says whether a request was a probe that failed, and whether by the server's fault.
func (r *run) probed(asked *request) (blamed, probed bool) {
	blamed, probed = r.checker.failedProbes[asked.exchange]
	delete(r.checker.failedProbes, asked.exchange)
	return blamed, probed
}

// judgeRefusal blames the server only where the request cannot have been at fault.
func (r *run) judgeRefusal(conn *connection, asked *request, refusal *jsonrpc.Error, at site) {
	blamed, probed := r.probed(asked)
	unknown := refusal.Code == jsonrpc.CodeMethodNotFound
	answer := fmt.Sprintf("the error %d: %s", refusal.Code, refusal.Message)
	switch {
	case probed && (!blamed || slices.Contains(aboutTheClient, refusal.Code)):
		at.flag(cannotCheck, "The server wants more of the client, and answers with "+answer)
	case asked.method == noSuchMethod:
		if probed && !unknown {
			at.flag(unknownCode, fmt.Sprintf("An unknown method gets the error %d, not -32601.", refusal.Code))
		}
	case unknown && r.promised(conn, asked):
		at.flag(brokenCapability, "The server must know this method, but answers with "+answer)
	case probed && mustSucceed(asked, refusal.Code):
		at.flag(brokenCapability, "A sound request for "+asked.label()+" gets "+answer)
	}
}

// mustSucceed reports whether a server has no good reason to give a probe that error.
func mustSucceed(asked *request, code int64) bool {
	switch asked.method {
	case schema.MethodSubscribe, schema.MethodUnsubscribe, schema.MethodListen:
		return false // the resource is made up
	case schema.MethodListTemplates:
		return code != jsonrpc.CodeMethodNotFound // templates have no capability of their own
	case schema.MethodComplete:
		return code != jsonrpc.CodeInvalidParams // not every argument has suggestions
	}
	return true
}

// judgeSilence judges a probe that got no reply. Any other client may just have been impatient.
func (r *run) judgeSilence(conn *connection, asked *request, record capture.Record) {
	blamed, probed := r.probed(asked)
	at := site{r.traffic, asked.method, asked.exchange, []byte(record.Error)}
	switch timedOut := record.Outcome == capture.OutcomeTimeout; {
	case !probed:
	case !blamed || timedOut && conn.lastQuestion > asked.exchange:
		at.flag(cannotCheck, "The request for "+asked.label()+" could not be completed.")
	case timedOut:
		at.flag(noReply, "The request for "+asked.label()+" got no reply in time.")
	case asked.method == noSuchMethod && conn.http:
		at.flag(unknownCode, "An unknown method gets an HTTP failure, not the error -32601.")
	case asked.method == noSuchMethod:
		at.flag(noReply, "The server ended the connection over an unknown method.")
	default:
		at.flag(brokenCapability, "A sound request for "+asked.label()+" fails without a reply.")
	}
}

func (r *request) label() string {
	if r.name == "" || r.name == noSuchResource {
		return r.method
	}
	return r.method + " " + r.name
}
