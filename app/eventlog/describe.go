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

const maxSummary = 200

// line masks before it cuts, so that no half of a credential is left.
func (t *table) line(text string) string {
	if text == "" {
		return ""
	}
	return human.Line(t.secrets.Load().Text(human.Cut(text, 8<<10)), maxSummary)
}

func (t *table) describe(row *Row, entry *Entry) {
	var summary string
	if entry.Kind != capture.KindMessage {
		row.Method, summary = t.line(string(entry.Kind)), string(entry.Raw[:min(len(entry.Raw), 8<<10)])
	}
	process := cmp.Or(entry.Process, new(capture.Process))
	switch entry.Kind {
	case capture.KindMessage:
		summary = t.describeMessage(row, entry)
	case capture.KindNoise:
		if row.Method = "not JSON-RPC"; entry.EOL != "" && entry.Dir == capture.ToClient {
			row.Method += " on stdout"
		}
		summary, row.Size = cmp.Or(summary, "(a blank line)"), int64(len(entry.Raw))
	case capture.KindConnect:
		row.Method, row.Name = "connecting,", t.line(entry.Note)
	case capture.KindDisconnect:
		row.Method, summary = "disconnected", entry.Note
	case capture.KindProcess:
		row.Method, summary = "process started", "pid "+strconv.Itoa(process.PID)
	case capture.KindExit:
		if row.Method, summary = "process ended", "by "+process.Signal; process.ExitStatus != nil {
			summary = "with status " + strconv.Itoa(*process.ExitStatus)
		}
	case capture.KindHTTPRequest:
		row.Method, row.Dir = "HTTP "+t.line(cmp.Or(entry.HTTP, new(capture.HTTP)).Method), capture.ToServer
	case capture.KindEvent:
		row.Method = t.line(EventTitle(entry.Event))
		return
	case capture.KindAuth:
		row.Method, row.Name, row.Status = "sign-in:", t.line(entry.Method), Pending
	case capture.KindGap:
		row.Method, summary = "gap in the capture", human.Count(entry.Lost, "record")+" lost: "+entry.Error
	}
	if entry.Error != "" {
		row.Status = Failed
	}
	row.Summary = t.line(cmp.Or(summary, entry.Error, entry.Fault))
}

func (t *table) describeMessage(row *Row, entry *Entry) (summary string) {
	message := &entry.messages[0]
	subject, _ := mcpheader.Subject(message.Method, message.Params)
	row.Role, row.Method, row.Name, row.ID = message.Kind, t.line(message.Method), t.line(subject), t.line(rawjson.Plain([]byte(message.ID)))
	switch {
	case len(entry.messages) > 1:
		row.Name = fmt.Sprintf("and %d more in a batch", len(entry.messages)-1)
	case message.Kind == jsonrpc.Response:
		row.Method = "reply to no request"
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
	case schema.NotifyAcknowledged:
		row.Status, row.Summary = OK, "listening"
	case schema.NotifyCancelled:
		row.Status, row.Duration = Cancelled, at.Sub(row.Time)
	}
}

func (t *table) update(row *Row, entry *Entry) {
	switch {
	case entry.Kind == capture.KindAuth:
		if row.Status, row.Summary, row.Duration = OK, t.line(cmp.Or(entry.Error, entry.Note)), entry.Time.Sub(row.Time); entry.Outcome != capture.OutcomeOK {
			row.Status = Failed
		}
	case row.Kind == capture.KindAuth: // its closing record judges its requests
	case entry.Kind == capture.KindHTTPResponse && row.Role != jsonrpc.Request:
		t.updateFromHTTP(row, entry)
	case entry.Kind == capture.KindHTTPBody && entry.Error != "":
		row.Status, row.Summary = Failed, t.line(entry.Error)
	case entry.Kind == capture.KindNote && entry.Fault != "" && !row.Status.IsFailure():
		row.Summary = t.line(entry.Fault)
	case entry.Kind == capture.KindMessage && row.Status != Pending && row.Role == jsonrpc.Request && entry.Fault != "":
		row.Summary, row.Size = t.line(row.Summary+" (a late reply came)"), int64(len(entry.Raw))
	case row.Status != Pending:
	case entry.Kind == capture.KindMessage:
		status, summary := summarizeReply(row.Method, entry.reply(row.ID))
		if entry.Fault != "" && entry.messages[0].Raw == nil {
			status, summary = Failed, entry.Fault
		}
		row.Status, row.Summary, row.Size, row.Duration = status, t.line(summary), int64(len(entry.Raw)), entry.Time.Sub(row.Time)
	case entry.Kind == capture.KindAbandoned:
		row.Duration = entry.Time.Sub(row.Time)
		switch entry.Outcome {
		case capture.OutcomeCancelled:
			row.Status = Cancelled
		case capture.OutcomeTimeout:
			row.Status = TimedOut
		default:
			row.Status, row.Summary = Failed, t.line(entry.Error)
		}
	}
}

func (t *table) updateFromHTTP(row *Row, entry *Entry) {
	switch {
	case entry.HTTP == nil:
		row.Status, row.Summary = Failed, t.line(entry.Error)
	case row.Kind == capture.KindHTTPRequest:
		// A server may refuse the GET stream and DELETE, so neither is a failure.
		row.Summary, row.Duration = human.Status(entry.HTTP.Status), entry.Time.Sub(row.Time)
	case entry.HTTP.Status/100 != 2:
		row.Status, row.Summary = Failed, "HTTP "+human.Status(entry.HTTP.Status)
	}
}
