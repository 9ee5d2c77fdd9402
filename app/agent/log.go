package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"mcploupe/app/eventlog"
	"mcploupe/app/timeline"
	"mcploupe/core/capture"
	"mcploupe/core/server"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

const (
	defaultRows = 20
	// maxLine is how much of a value or a line is quoted, unless its row is asked for in full.
	maxLine = 300
	// maxRowRecords bounds the records read for one row.
	maxRowRecords = 2000
)

// log works on a server that is down, and starts none.
func (s *session) log(ctx context.Context, call *server.Call) answer {
	filter, err := eventlog.ParseFilter(call.Text("filter"))
	if err != nil {
		return failure("The filter is invalid: " + human.Ended(err.Error()))
	}
	link, err := s.open()
	if err != nil {
		return s.explain(err)
	}
	if link.Store == nil {
		return failure(notRecorded)
	}
	settle(ctx, link.Store)

	wanted := integer(call, "row")
	limit := int(cmp.Or(integer(call, "limit"), defaultRows))
	latest := latestRows{limit: limit, foldStderr: call.Text("filter") == ""}
	err = eventlog.EachMaskedRow(ctx, link.Store, filter, s.Secrets, func(row eventlog.Row) {
		if wanted == 0 || row.Seq == wanted {
			latest.add(row)
		}
	})
	rows := latest.rows
	matched := latest.total
	switch {
	case err != nil:
		return s.explain(err)
	case wanted != 0 && matched == 0:
		return failure(fmt.Sprintf("There is no row #%d. Call log without row to see the numbers.", wanted))
	case wanted != 0:
		return success(s.rowInFull(rows[0])...)
	}
	const heading = `Last %d of %s, oldest first. For one in full: log {"row":N}`
	lines := []string{fmt.Sprintf(heading, len(rows), human.Count(matched, "row"))}
	if matched == 0 {
		lines = []string{"No rows. Nothing has happened yet, or nothing matches the filter."}
	}
	for _, row := range rows {
		lines = append(lines, s.rowInBrief(row)...)
	}
	return success(lines...).withNotes(s.traceWarnings()...)
}

// latestRows keeps the last rows that it is given.
type latestRows struct {
	limit int
	// foldStderr makes one row of consecutive lines of stderr, so that a traceback does not push out the requests.
	foldStderr bool

	rows        []eventlog.Row
	total       int
	stderrLines int
}

func (l *latestRows) add(row eventlog.Row) {
	l.stderrLines++
	if row.Kind != capture.KindStderr {
		l.stderrLines = 0
	}
	if l.foldStderr && l.stderrLines > 1 {
		row.Summary = fmt.Sprintf("(last of %d lines; the filter kind:stderr shows all) %s", l.stderrLines, row.Summary)
		l.rows[len(l.rows)-1] = row
		return
	}
	l.total++
	l.rows = append(l.rows[max(0, len(l.rows)-l.limit+1):], row)
}

// integer reads an argument that the schema has checked, and that may be written as 20.0.
func integer(call *server.Call, name string) int64 {
	number, _ := strconv.ParseFloat(call.Text(name), 64)
	return int64(number)
}

// traceWarnings is empty until a server runs, since no adapter can have attached.
func (s *session) traceWarnings() []string {
	if s.link.TraceWarnings == nil || s.client.Server().Revision == "" {
		return nil
	}
	return s.link.TraceWarnings()
}

func rowLine(row eventlog.Row) string {
	parts := []string{fmt.Sprintf("#%d", row.Seq), row.Arrow(), row.Title(), string(row.Status)}
	if row.Paused {
		parts = append(parts, "(paused by the user at a breakpoint)")
	}
	if row.Duration > 0 {
		parts = append(parts, human.Duration(row.Duration))
	}
	return strings.Join(strings.Fields(strings.Join(append(parts, row.Summary), " ")), " ")
}

func (s *session) rowInBrief(row eventlog.Row) []string {
	lines := []string{rowLine(row)}
	for _, step := range row.Steps[:min(len(row.Steps), maxRowRecords)] {
		record, _ := s.link.Store.Record(step.Position) // it was read a moment ago
		// Any other handler says nothing that its row does not.
		tracedHandler := step.Kind == capture.KindHandler && step.Language != "" && record.Source+record.Error != ""
		if step.Kind == capture.KindListener || tracedHandler {
			lines = append(lines, "  "+s.stepLine(record))
		}
	}
	return lines
}

func (s *session) rowInFull(row eventlog.Row) []string {
	lines := []string{rowLine(row)}
	positions := row.Positions()
	for _, step := range row.Steps {
		positions = append(positions, step.Position)
	}
	slices.Sort(positions)
	positions = slices.Compact(positions)
	for _, position := range positions[:min(len(positions), maxRowRecords)] {
		record, err := s.link.Store.Record(position)
		if err != nil {
			lines = append(lines, err.Error())
			continue
		}
		lines = append(lines, s.recordInFull(record)...)
	}
	if len(positions) > maxRowRecords {
		lines = append(lines, fmt.Sprintf("Only the first %d of %d records are shown.", maxRowRecords, len(positions)))
	}
	return lines
}

func (s *session) recordInFull(record capture.Record) (lines []string) {
	if record.Kind == capture.KindListener || record.Kind == capture.KindHandler {
		lines = append(lines, s.stepLine(record))
	}
	if record.HTTP != nil {
		lines = append(lines, string(record.Kind)+": "+string(rawjson.MustEncode(record.HTTP)))
	}
	for _, part := range []struct{ label, text string }{
		{cmp.Or(string(record.Dir), string(record.Kind)), string(record.Raw)},
		{"  message afterwards", record.After},
		{"  fault", record.Fault},
		{"  note", record.Note},
		{"  error", record.Error},
		{"  stack", record.Stack},
	} {
		if part.text != "" {
			lines = append(lines, part.label+": "+strings.TrimSpace(part.text))
		}
	}
	return lines
}

// stepLine is such as `request shout (server.py:21) changed 1 ms; arguments.message: "hi" -> "HI"`.
func (s *session) stepLine(record capture.Record) string {
	parts := []string{string(record.Event), cmp.Or(record.Listener, string(record.Kind))}
	if record.ByUser {
		parts[1] = "the user, at a breakpoint,"
	}
	if record.Source != "" {
		parts = append(parts, "("+record.Source+")")
	}
	outcome := eventlog.Step{Outcome: record.Outcome, Changed: record.After != ""}.OutcomeLabel()
	parts = append(parts, outcome, string(record.Reason))
	if record.DurationNS != nil && record.Outcome != capture.OutcomeSkipped {
		parts = append(parts, human.Duration(time.Duration(*record.DurationNS)))
	}
	details := []string{s.line(strings.Join(strings.Fields(strings.Join(parts, " ")), " "))}
	if remark := cmp.Or(record.Error, record.Note); remark != "" {
		details = append(details, s.line(remark))
	}
	if record.After != "" && record.Outcome != capture.OutcomeAnswered {
		for _, edit := range timeline.Edits([]byte(record.Before), []byte(record.After)) {
			field := s.line(cmp.Or(edit.Field, "message"))
			details = append(details, fmt.Sprintf("%s: %s -> %s", field, s.value(edit.Before), s.value(edit.After)))
		}
	}
	return strings.Join(details, "; ")
}

func (s *session) value(raw rawjson.Value) string {
	if raw == nil {
		return "(absent)"
	}
	return s.clip(string(rawjson.Compact(raw)))
}

// clip and line mask a server's text before they shorten it. Clip keeps its spaces.
func (s *session) clip(text string) string { return human.Cut(s.Secrets.Text(text), maxLine) }
func (s *session) line(text string) string { return human.Line(s.Secrets.Text(text), maxLine) }
