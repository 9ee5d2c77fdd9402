package agent

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/core/server"
	"mcploupe/internal/base/human"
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
