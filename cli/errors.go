package cli

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"mcploupe/app/problem"
	"mcploupe/core/client"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/network"
	"mcploupe/internal/base/rawjson"
)

// errToolFailed ends a command whose result, already printed, has isError.
var errToolFailed = errors.New("the tool returned an error")

// errFindings ends a command that has already printed its findings, differences or failed calls.
var errFindings = errors.New("there are findings")

// usageError is a mistake in the command line, with what to do about it.
type usageError struct {
	error
	hint string
}

// exitStatus must stay compatible, since scripts depend on it.
func exitStatus(err error) int {
	failure, ok := errors.AsType[*client.Error](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return 1
	case errors.Is(err, errToolFailed):
		return 5
	case !ok:
		return 2
	case errors.Is(err, client.ErrAuthorization): // also as the cause of a connection error
		return 3
	}
	return map[client.Kind]int{
		client.ErrInvalidArgument: 2, client.ErrConnection: 4, client.ErrRequest: 6,
		client.ErrTimeout: 7, client.ErrRuntime: 8, client.ErrCancelled: 130,
	}[failure.Kind]
}

// finish flushes the output, reports err and returns the exit status.
func (c *console) finish(err error) int {
	c.printErr(plain, "")
	if flushErr := c.out.Flush(); err == nil && !network.IsBrokenPipe(flushErr) {
		err = flushErr
	}
	switch {
	case err == nil || errors.Is(err, errFindings) || c.json && errors.Is(err, errToolFailed):
	case c.json:
		report := struct {
			Error *jsonError `json:"error"`
		}{describe(err)}
		_, _ = c.stderr.Write(append(c.secrets.Bytes(rawjson.MustEncode(report)), '\n'))
	default:
		c.explain(err)
	}
	return exitStatus(err)
}

func (c *console) explain(err error) {
	report := describe(err)
	c.printErr(red, "error: ")
	c.printErr(plain, report.Message+"\n")
	for _, section := range problem.From(err, c.server, c.secrets, nil).Evidence {
		c.printErr(dim, "\n"+section.Title+":\n")
		c.printErr(plain, "  "+strings.ReplaceAll(section.Text, "\n", "\n  ")+"\n")
	}
	if report.Attempts > 1 {
		c.printErr(dim, "\nCould not connect after "+human.Count(report.Attempts, "attempt")+".\n")
	}
	if report.Hint != "" {
		c.printErr(plain, "\n"+report.Hint+"\n")
	}
}

// jsonError must stay compatible, since scripts depend on it.
type jsonError struct {
	Kind       client.Kind     `json:"kind"`
	Message    string          `json:"message"`
	Hint       string          `json:"hint,omitzero"`
	Code       *int64          `json:"code,omitzero"`
	Data       json.RawMessage `json:"data,omitzero"`
	HTTPStatus int             `json:"httpStatus,omitzero"`
	Body       string          `json:"body,omitzero"`
	ExitStatus *int            `json:"exitStatus,omitzero"`
	Signal     string          `json:"signal,omitzero"`
	Stderr     string          `json:"stderr,omitzero"`
	Attempts   int             `json:"attempts,omitzero"`
	Cause      *jsonError      `json:"cause,omitzero"`
}

func describe(err error) *jsonError {
	failure, ok := errors.AsType[*client.Error](err)
	if !ok {
		mistake, _ := errors.AsType[usageError](err)
		return &jsonError{Kind: client.ErrInvalidArgument, Message: err.Error(), Hint: mistake.hint}
	}
	report := &jsonError{
		Kind: failure.Kind, Message: failure.Error(), Hint: failure.Hint, Code: failure.Code, Data: failure.Data,
		HTTPStatus: failure.HTTPStatus, Body: failure.Body, ExitStatus: failure.ExitStatus, Signal: failure.Signal,
		Stderr: strings.Join(failure.Stderr, "\n"), Attempts: len(failure.Attempts),
	}
	if cause, ok := errors.AsType[*client.Error](failure.Cause); ok {
		report.Cause = describe(cause)
	}
	return report
}

// interruptedOr returns err, or if there is none the error for Ctrl+C.
func interruptedOr(ctx context.Context, err error) error {
	if err != nil {
		return err
	}
	return &client.Error{Kind: client.ErrCancelled, Summary: "Cancelled", Cause: ctx.Err()}
}
