package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcploupe/app/eventlog"
	"mcploupe/app/timeline"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

func rowLine(row eventlog.Row) string {
	parts := []string{fmt.Sprintf("#%d", row.Seq), row.Arrow(), row.Title(), string(row.Status)}
	if row.Paused {
		parts = append(parts, "(paused by the user at a breakpoint)")
	}
	if row.Duration > 0 {
		parts = append(parts, human.Duration(row.Duration))
	}
	return joinWords(append(parts, row.Summary))
}

// joinWords puts parts on one line, with single spaces. Some may be empty.
func joinWords(parts []string) string {
	words := strings.Fields(strings.Join(parts, " "))
	return strings.Join(words, " ")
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
	details := []string{s.line(joinWords(parts))}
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
