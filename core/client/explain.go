package client

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/wire"
)

// maxQuoted is how many bytes of a server's text an error quotes.
const maxQuoted = 1 << 10

func invalidArgument(summary string, cause error) *Error {
	return &Error{Kind: ErrInvalidArgument, Summary: summary, Detail: human.Sentence(cause.Error()), Cause: cause}
}

func malformedResult(label string, cause error) *Error {
	failure := invalidArgument("The response to "+label+" is malformed", cause)
	failure.Hint = "This is a bug in the server. Compare its response with the specification of this protocol version."
	return failure
}

func notConnected(cause error) *Error {
	return &Error{
		Kind:    ErrConnection,
		Summary: "Not connected",
		Detail:  "There is no connection to send the request on.",
		Hint:    "Connect first.",
		Cause:   cause,
	}
}

const slowHandlerHint = "If the work takes this long, raise the timeout or have the server report progress. " +
	"If not, look for a handler that never returns."

func timedOut(label string, limit time.Duration) *Error {
	return &Error{
		Kind:    ErrTimeout,
		Summary: "Timed out waiting for " + label,
		Detail:  fmt.Sprintf("The timeout is %s.", limit),
		Hint:    slowHandlerHint,
		Cause:   context.DeadlineExceeded,
	}
}

// interrupted explains why a context ended.
func interrupted(ctx context.Context, label string) *Error {
	cause := context.Cause(ctx)
	if limit, ok := cause.(timeoutCause); ok {
		return timedOut(label, time.Duration(limit))
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Error{
			Kind:    ErrTimeout,
			Summary: "Timed out waiting for " + label,
			Detail:  "The caller's deadline passed.",
			Cause:   cause,
		}
	}
	return &Error{Kind: ErrCancelled, Summary: "Cancelled " + label, Cause: cause}
}

// timeoutCause tells this package's own timeouts from a deadline that the caller set.
type timeoutCause time.Duration

func (t timeoutCause) Error() string { return "no response within " + time.Duration(t).String() }

func refused(label string, answer *jsonrpc.Error) *Error {
	return &Error{
		Kind:     ErrRequest,
		Summary:  "The server refused " + label,
		Detail:   human.Ended(fmt.Sprintf("Error %d: %s", answer.Code, human.Cut(answer.Message, maxQuoted))),
		Hint:     hintForCode(answer.Code),
		Evidence: Evidence{Code: &answer.Code, Data: answer.Data},
		Cause:    answer,
	}
}

func hintForCode(code int64) string {
	switch code {
	case CodeMethodNotFound:
		return "Check the spelling of the method, and that the server offers its capability in this protocol version."
	case CodeInvalidParams:
		return "Check the name and the arguments against what the server lists."
	case CodeInternalError:
		return "The server's handler failed. Check the server's stderr or log."
	case schema.CodeResourceNotFound:
		return "Check the URI against the server's resources and templates."
	case schema.CodeHeaderMismatch:
		return "The server says that the Mcp-* headers do not match the body. Check whether a proxy changes them."
	case schema.CodeMissingCapability:
		return "The server needs the client capability named in the error's data. If that is tasks, run the tool as a task."
	case schema.CodeUnsupportedRevision:
		return "Choose one of the protocol versions in the error's data, or use automatic detection."
	case schema.CodeURLElicitation:
		return "Open the URL in the error's data, then send the request again."
	}
	return "This error code is defined by the server. See its documentation."
}

// explain turns a transport's error into an Error. Waited is the time since the request was sent.
func explain(label string, waited time.Duration, err error) *Error {
	switch err := err.(type) {
	case *Error:
		return new(*err)
	case *wire.ExitError:
		failure := explainExit(err)
		failure.Kind = ErrRequest
		failure.Summary = "The server exited during " + label
		failure.Detail = fmt.Sprintf("The process %s, %s after the request was sent, without responding.",
			err.How(), human.Duration(waited))
		return failure
	case *wire.LimitError:
		return explainLimit(label, err)
	case *wire.StreamError:
		return explainStream(label, err)
	case *wire.EndpointError:
		return &Error{
			Kind:    ErrConnection,
			Summary: "The server's HTTP+SSE endpoint is on another origin",
			Detail:  human.Sentence(err.Error()) + " Nothing is sent there, because that could leak credentials.",
			Hint: "If you trust that origin, connect to the server there. " +
				"Otherwise have the server name its endpoint by a path, such as /messages.",
			Cause: err,
		}
	case *wire.StatusError:
		return explainStatus(label, err)
	case *wire.NetworkError:
		return explainNetwork(err)
	}
	return &Error{Kind: ErrConnection, Summary: "Could not send " + label, Detail: human.Sentence(err.Error()), Cause: err}
}

func explainStream(label string, broken *wire.StreamError) *Error {
	failure := &Error{
		Kind:    ErrRequest,
		Summary: "The stream broke during " + label,
		Detail:  "The stream ended before the response, and " + broken.Why + ".",
		Hint: "The server may still have done the work. " +
			"Look for a crash, or a proxy that closes idle connections, then send the request again.",
		Cause: broken,
	}
	if broken.NoBlankLine {
		detail, hint := describeUnfinished(true)
		failure.Detail = detail + " Then the stream ended, so the event does not count."
		failure.Hint = hint
	}
	return failure
}

func explainLimit(label string, limit *wire.LimitError) *Error {
	failure := &Error{
		Kind:    ErrRequest,
		Summary: "A response was too large while waiting for " + label,
		Detail:  "The response is " + limit.Error() + ".",
		Hint:    "Have the server send less, or raise the message limit (--max-message).",
		Cause:   limit,
	}
	switch {
	case limit.Batch:
		failure.Hint = "Have the server send its messages one at a time."
	case limit.Part != "":
		failure.Hint = "Have the server, or a proxy in front of it, shorten " + limit.Part + ". This limit is fixed."
	case limit.Bytes == 0:
		failure.Summary = "A response was nested too deeply while waiting for " + label
		failure.Hint = "Look for a value that contains itself."
	}
	return failure
}

func explainExit(exit *wire.ExitError) *Error {
	return &Error{
		Kind:     ErrConnection,
		Summary:  "The server exited",
		Detail:   "The process " + exit.How() + ".",
		Hint:     hintForExit(exit),
		Evidence: Evidence{ExitStatus: exit.Status, Signal: exit.Signal, Stderr: exit.Stderr},
		Cause:    exit,
	}
}

func hintForExit(exit *wire.ExitError) string {
	switch {
	case exit.IgnoredStdin:
		return "A stdio server must read the responses to its requests. Look in the log for a request that it repeats."
	case exit.ClosedStdout:
		return "A stdio server must keep its stdout open for as long as it runs."
	case exit.Signal == "SIGKILL" || exit.Signal == "SIGTERM":
		return "The server was killed from outside: by a user, a supervisor, or the system running out of memory. " +
			"Start it again."
	case exit.Status != nil && *exit.Status == 0:
		return "The process exited normally. Check that this command starts a stdio server that keeps reading stdin."
	case len(exit.Stderr) == 0:
		return "The server failed and wrote nothing to stderr. Run its command in a terminal to see more."
	}
	return "The server failed, not the connection. Check the last lines of stderr, fix the cause, then start it again."
}

func explainStart(err error) *Error {
	if missing, ok := errors.AsType[*wire.NotFoundError](err); ok {
		return &Error{
			Kind:    ErrConnection,
			Summary: "The command " + missing.Command + " was not found",
			Detail:  "Searched in " + strings.Join(missing.Searched, ", ") + ".",
			Hint:    "Check the command's spelling, install it, or give its full path.",
			Cause:   err,
		}
	}
	return &Error{
		Kind:    ErrConnection,
		Summary: "The server could not be started",
		Detail:  human.Sentence(err.Error()),
		Hint: "Check the working folder under Options, and that the file is executable. " +
			"A script needs its interpreter in front, such as node or python.",
		Cause: err,
	}
}
