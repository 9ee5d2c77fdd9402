package table

import (
	"bytes"
	"encoding/csv"
	"iter"
	"strings"

	"golang.org/x/text/width"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

const (
	// maxAligned is the widest that padding makes a column. A longer value pushes the rest of its row along.
	maxAligned = 60
	columnGap  = 2
)

// CSV writes the columns' names and the rows, with a comma or another separator.
func (v View) CSV(separator rune, secrets secret.Set) []byte {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	writer.Comma = separator
	field := func(value rawjson.Value) string {
		text := secrets.Text(Text(value))
		if rawjson.Kind(value) == '"' && isFormula(text) {
			return "'" + text
		}
		return text
	}
	for record := range v.records(field) {
		if len(record) == 1 && record[0] == "" {
			writer.Flush()
			out.WriteString("\"\"\n") // readers skip an empty line
			continue
		}
		_ = writer.Write(record) // a buffer does not fail
	}
	writer.Flush()
	return out.Bytes()
}

// isFormula reports whether a spreadsheet would run text. Some trim it first.
func isFormula(text string) bool {
	trimmed := strings.TrimSpace(text)
	return strings.IndexAny(text, "\t\r") == 0 || strings.IndexAny(trimmed, "=+-@") == 0
}

// Lines returns the columns' names and then the rows, aligned for a terminal and without control characters.
func (v View) Lines(secrets secret.Set) iter.Seq[string] {
	records := v.records(func(value rawjson.Value) string {
		return human.Harmless(strings.Map(onOneLine, secrets.Text(Text(value))))
	})
	widths := make([]int, len(v.Table.Columns))
	for record := range records {
		for column, text := range record {
			widths[column] = max(widths[column], min(terminalWidth(text), maxAligned))
		}
	}
	return func(yield func(string) bool) {
		for record := range records {
			var line strings.Builder
			for column, text := range record {
				line.WriteString(text)
				line.WriteString(strings.Repeat(" ", max(0, widths[column]-terminalWidth(text))+columnGap))
			}
			if !yield(strings.TrimRight(line.String(), " ")) {
				return
			}
		}
	}
}

func onOneLine(char rune) rune {
	if char == '\n' || char == '\r' || char == '\t' {
		return ' '
	}
	return char
}

func terminalWidth(text string) (columns int) {
	for _, char := range text {
		columns++
		if kind := width.LookupRune(char).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}

// records gives the columns' names and then each row, in a slice that it reuses. Without columns it gives nothing.
func (v View) records(format func(rawjson.Value) string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		record := make([]string, len(v.Table.Columns))
		for column, name := range v.Table.Columns {
			record[column] = format(rawjson.Quote(name))
		}
		if len(record) == 0 || !yield(record) {
			return
		}
		for _, row := range v.Rows {
			for column := range record {
				record[column] = format(v.Table.Cell(row, column))
			}
			if !yield(record) {
				return
			}
		}
	}
}
