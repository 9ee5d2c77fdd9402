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

// maxQuoted is how much of a server's own words goes into a sentence of ours.
const maxQuoted = 1 << 10

func invalidArgument(summary string, cause error) *Error {
	return &Error{Kind: ErrInvalidArgument, Summary: summary, Detail: human.Sentence(cause.Error()), Cause: cause}
}

func malformedResult(label string, cause error) *Error {
	failure := invalidArgument("The answer to "+label+" is malformed", cause)
	failure.Hint = "The fault is in the server. Compare its reply with the specification of this revision."
	return failure
}

func notConnected(cause error) *Error {
	return &Error{Kind: ErrConnection, Summary: "Not connected", Detail: "There is no connection to send the request on.", Hint: "Connect first.", Cause: cause}
}

func timedOut(label string, limit time.Duration) *Error {
	return &Error{
		Kind: ErrTimeout, Summary: "No answer to " + label + " in time", Cause: context.DeadlineExceeded,
		Detail: fmt.Sprintf("The timeout is %s.", limit),
		Hint:   "If the work takes this long, raise the timeout or have the server report progress. If not, look for a handler that never returns.",
	}
}

// interrupted explains why a context ended.
func interrupted(ctx context.Context, label string) *Error {
	cause := context.Cause(ctx)
	if own, ok := cause.(ownDeadline); ok {
		return timedOut(label, time.Duration(own))
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Error{Kind: ErrTimeout, Summary: "No answer to " + label + " in time", Detail: "The caller's deadline passed.", Cause: cause}
	}
	return &Error{Kind: ErrCancelled, Summary: "Cancelled " + label, Cause: cause}
}

// ownDeadline is the cause with which a timeout of this package ends a context.
type ownDeadline time.Duration

func (d ownDeadline) Error() string { return "no answer within " + time.Duration(d).String() }

func refused(label string, answer *jsonrpc.Error) *Error {
	return &Error{
		Kind: ErrRequest, Summary: "The server refused " + label, Hint: hintForCode(answer.Code), Cause: answer,
		Detail:   human.Ended(fmt.Sprintf("Error %d: %s", answer.Code, human.Cut(answer.Message, maxQuoted))),
		Evidence: Evidence{Code: &answer.Code, Data: answer.Data},
	}
}

func hintForCode(code int64) string {
	switch code {
	case jsonrpc.CodeMethodNotFound:
		return "Check the spelling of the method, and that the server offers its capability in this revision."
	case jsonrpc.CodeInvalidParams:
		return "Check the name and the arguments against what the server lists."
	case jsonrpc.CodeInternalError:
		return "The server's handler failed. Its stderr or its own log should say where."
	case schema.CodeResourceNotFound:
		return "Check the URI against the server's resources and templates."
	case schema.CodeHeaderMismatch:
		return "The server finds that the Mcp-* headers do not match the body. A proxy may be changing one of them."
	case schema.CodeMissingCapability:
		return "The server needs a client capability that was not offered. The error's data names it. If that is tasks, run the tool as a task."
	case schema.CodeUnsupportedRevision:
		return "Choose one of the revisions in the error's data, or let it be detected."
	case schema.CodeURLElicitation:
		return "The server wants you to visit the address in the error's data first. Do so, then send the request again."
	}
	return "The code and the message are the server's own."
}

// explain turns what a transport reports about a request, sent that long ago, into an Error.
func explain(label string, waited time.Duration, err error) *Error {
	switch err := err.(type) {
	case *Error:
		return new(*err)
	case *wire.ExitError:
		failure := explainExit(err)
		failure.Kind, failure.Summary = ErrRequest, "The server exited during "+label
		failure.Detail = fmt.Sprintf("It %s, %s after the request was sent, without answering.", err.How(), human.Duration(waited))
		return failure
	case *wire.LimitError:
		failure := &Error{Kind: ErrRequest, Summary: "A reply was too large while waiting for " + label, Detail: "It is " + err.Error() + ".", Cause: err}
		failure.Hint = "Have the server send less, or raise the message limit (--max-message)."
		if err.Bytes == 0 {
			failure.Summary, failure.Hint = "A reply was nested too deeply while waiting for "+label, "Look for a value that contains itself."
		}
		return failure
	case *wire.StreamError:
		return &Error{
			Kind: ErrRequest, Summary: "The stream broke during " + label, Cause: err,
			Detail: "It ended before the answer, and " + err.Why + ".",
			Hint:   "The server may have done the work all the same. Look for a crash, or a proxy that cuts idle connections, then send the request again.",
		}
	case *wire.StatusError:
		return explainStatus(label, err)
	case *wire.NetworkError:
		return explainNetwork(err)
	}
	return &Error{Kind: ErrConnection, Summary: "Could not send " + label, Detail: human.Sentence(err.Error()), Cause: err}
}

func explainExit(exit *wire.ExitError) *Error {
	failure := &Error{
		Kind: ErrConnection, Summary: "The server is gone", Detail: "Its process " + exit.How() + ".", Cause: exit,
		Hint:     "The fault is in the server, not in the connection. Its last words on stderr should say why. Mend it, then start it again.",
		Evidence: Evidence{ExitStatus: exit.Status, Signal: exit.Signal, Stderr: exit.Stderr},
	}
	switch {
	case exit.ClosedStdout:
		failure.Hint = "A stdio server must keep its stdout open for as long as it runs."
	case exit.Signal == "SIGKILL" || exit.Signal == "SIGTERM":
		failure.Hint = "Something outside the server ended it: a person, a supervisor, or the system when memory ran out. Start it again."
	case exit.Status != nil && *exit.Status == 0:
		failure.Hint = "It ended as if its work were done. Check that this command starts a stdio server, and that it keeps reading stdin."
	case len(exit.Stderr) == 0:
		failure.Hint = "The fault is in the server, and it wrote nothing to stderr. Run its command in a terminal to see more."
	}
	return failure
}

func explainStart(err error) *Error {
	if missing, ok := errors.AsType[*wire.NotFoundError](err); ok {
		return &Error{
			Kind: ErrConnection, Summary: "The command " + missing.Command + " was not found", Cause: err,
			Detail: "We looked in " + strings.Join(missing.Searched, ", ") + ".",
			Hint:   "Check its spelling, install it, or give its full path.",
		}
	}
	return &Error{
		Kind: ErrConnection, Summary: "The server could not be started", Detail: human.Sentence(err.Error()), Cause: err,
		Hint: "Check the working folder under Options, and that the file is a program. A script needs its interpreter in front, such as node or python.",
	}
}
