package eventlog

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/mcpheader"
)

const (
	maxSummary = 200
	// maxMasked is how much of a text is searched for credentials before it is cut to maxSummary.
	maxMasked = 8 << 10
)

// safeLine returns a short, printable line. It masks before it cuts, so that no part of a credential is left.
func (t *table) safeLine(text string) string {
	if text == "" {
		return ""
	}
	return human.Line(t.secrets.Load().Text(human.Cut(text, maxMasked)), maxSummary)
}

func (t *table) describe(row *Row, entry *Entry) {
	var summary string
	if entry.Kind != capture.KindMessage {
		row.Method = t.safeLine(string(entry.Kind))
		summary = string(entry.Raw[:min(len(entry.Raw), maxMasked)])
	}
	process := cmp.Or(entry.Process, new(capture.Process))
	switch entry.Kind {
	case capture.KindMessage:
		summary = t.describeMessage(row, entry)
	case capture.KindNoise:
		row.Method = "not JSON-RPC"
		if entry.EOL != "" && entry.Dir == capture.ToClient {
			row.Method += " on stdout"
		}
		summary = cmp.Or(summary, "(a blank line)")
		row.Size = int64(len(entry.Raw))
	case capture.KindConnect:
		row.Method = "connecting,"
		row.Name = t.safeLine(entry.Note)
	case capture.KindDisconnect:
		row.Method = "disconnected"
		summary = entry.Note
	case capture.KindProcess:
		row.Method = "process started"
		summary = "pid " + strconv.Itoa(process.PID)
	case capture.KindExit:
		row.Method = "process ended"
		summary = "by " + process.Signal
		if process.ExitStatus != nil {
			summary = "with status " + strconv.Itoa(*process.ExitStatus)
		}
	case capture.KindHTTPRequest:
		row.Method = "HTTP " + t.safeLine(cmp.Or(entry.HTTP, new(capture.HTTP)).Method)
		row.Dir = capture.ToServer
	case capture.KindEvent:
		row.Method = t.safeLine(EventTitle(entry.Event))
		return
	case capture.KindAdapter:
		row.Method = "tracing"
		summary = adapterSummary(entry)
	case capture.KindApp:
		summary = t.describeApp(row, entry)
	case capture.KindAuth:
		row.Method = "sign-in:"
		row.Name = t.safeLine(entry.Method)
		row.Status = Pending
	case capture.KindGap:
		row.Method = "gap in the capture"
		summary = human.Count(entry.Lost, "record") + " lost: " + entry.Error
		if entry.Lost == 0 {
			summary = "records may be lost: " + entry.Error
		}
	}
	if entry.Error != "" {
		row.Status = Failed
	}
	row.Summary = t.safeLine(cmp.Or(summary, entry.Error, entry.Fault, entry.Note))
}

func (t *table) describeMessage(row *Row, entry *Entry) (summary string) {
	message := &entry.messages[0]
	subject, _ := mcpheader.Subject(message.Method, message.Params)
	row.Role = message.Kind
	row.Method = t.safeLine(message.Method)
	row.Name = t.safeLine(subject)
	row.ID = t.safeLine(rawjson.Plain([]byte(message.ID)))
	switch {
	case len(entry.messages) > 1:
		row.Name = fmt.Sprintf("and %d more in a batch", len(entry.messages)-1)
	case message.Kind == jsonrpc.Response:
		row.Method = "unmatched response"
	}
	if message.Kind == jsonrpc.Request && message.Malformed == "" {
		row.Status = Pending
	}
	if entry.Fault != "" {
		return entry.Fault
	}
	return summarizeCall(message)
}

func (t *table) noteProgress(row *Row, notification *jsonrpc.Message, at time.Time) {
	switch notification.Method {
	case schema.NotifyProgress:
		var progress schema.Progress
		if rawjson.Decode(notification.Params, &progress) == nil && progress.Total > 0 {
			row.Progress = float32(progress.Progress / progress.Total)
			row.Summary = fmt.Sprintf("at %.0f%%", 100*row.Progress)
		}
	case schema.NotifyEventsActive:
		row.Summary = "listening" // the row stays pending, so that it shows how the stream ends
	case schema.NotifyAcknowledged:
		row.Status = OK
		row.Summary = "listening"
		row.Duration = at.Sub(row.Time)
	case schema.NotifyCancelled:
		row.Status = Cancelled
		row.Duration = at.Sub(row.Time)
	}
}

// update applies a later record of its exchange to a row.
func (t *table) update(row *Row, entry *Entry) {
	isRequest := row.Role == jsonrpc.Request
	switch {
	case entry.Kind == capture.KindApp:
		t.updateFromAppResponse(row, entry)
	case entry.Kind == capture.KindAuth:
		row.Status = Failed
		if entry.Outcome == capture.OutcomeOK {
			row.Status = OK
		}
		row.Summary = t.safeLine(cmp.Or(entry.Error, entry.Note))
		if entry.Fault != "" {
			row.Summary = t.safeLine("Warning: " + entry.Fault)
		}
		row.Duration = entry.Time.Sub(row.Time)
	case row.Kind == capture.KindAuth:
		// Only the closing record decides the status of a sign-in step, not its HTTP requests.
	case entry.Kind == capture.KindHTTPResponse && !isRequest:
		t.updateFromHTTP(row, entry)
	case entry.Kind == capture.KindHTTPBody && entry.Error != "":
		row.fail(t.safeLine(entry.Error))
	case entry.Kind == capture.KindNote && entry.Fault != "" && !row.Status.IsFailure():
		row.Summary = t.safeLine(entry.Fault)
	case entry.Kind == capture.KindMessage && row.Status != Pending && isRequest && entry.Fault != "":
		row.Summary = t.safeLine(row.Summary + " (a late response arrived)")
		row.Size = int64(len(entry.Raw))
	case row.Status != Pending:
		// The exchange has ended already.
	case entry.Kind == capture.KindMessage:
		t.updateFromResponse(row, entry)
	case entry.Kind == capture.KindAbandoned:
		t.updateFromAbandoned(row, entry)
	}
}

func (t *table) updateFromResponse(row *Row, entry *Entry) {
	status, summary := summarizeReply(row.Method, entry.reply(row.ID))
	row.Status = status
	row.Summary = t.safeLine(summary)
	if entry.Fault != "" && entry.messages[0].Raw == nil {
		row.fail(t.safeLine(entry.Fault))
	}
	row.Size = int64(len(entry.Raw))
	row.Duration = entry.Time.Sub(row.Time)
}

func (t *table) updateFromAbandoned(row *Row, entry *Entry) {
	row.Duration = entry.Time.Sub(row.Time)
	switch entry.Outcome {
	case capture.OutcomeCancelled:
		row.Status = Cancelled
	case capture.OutcomeTimeout:
		row.Status = TimedOut
	default:
		row.fail(t.safeLine(entry.Error))
	}
}

func (t *table) updateFromHTTP(row *Row, entry *Entry) {
	switch {
	case entry.HTTP == nil:
		row.fail(t.safeLine(entry.Error))
	case row.Kind == capture.KindHTTPRequest:
		// A server may refuse the GET stream and DELETE, so neither is a failure.
		row.Summary = human.Status(entry.HTTP.Status)
		row.Duration = entry.Time.Sub(row.Time)
	case entry.HTTP.Status/100 != 2:
		row.fail("HTTP " + human.Status(entry.HTTP.Status))
	}
}
