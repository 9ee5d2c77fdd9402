// Package table reads an array of JSON objects as rows and columns, for the commands and the window.
// Values keep their text, so numbers stay exact. Call it off the UI thread.
package table

import (
	"fmt"
	"sync"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

const (
	maxColumns = 1000
	maxCells   = 10_000_000
	// previewBytes is how much of a value Preview shows.
	previewBytes = 200
)

// Table does not change, so any goroutine may read it.
type Table struct {
	// Columns are the keys of the objects, in the order first seen.
	Columns []string

	objects []rawjson.Value
	// cells has each row's values by column. A row ends at its last value.
	cells      [][]rawjson.Value
	searchText func() []string
}

// New returns the table of some JSON objects.
func New(objects []rawjson.Value) (*Table, error) {
	t := &Table{objects: objects, cells: make([][]rawjson.Value, len(objects))}
	t.searchText = sync.OnceValue(t.lowerCaseRows)
	columns := map[string]int{}
	var room rawjson.Room
	for row, object := range objects {
		cells := make([]rawjson.Value, len(t.Columns))
		for _, member := range rawjson.MembersIn(object, &room) {
			column, known := columns[member.Name]
			if !known {
				column = len(t.Columns)
				columns[member.Name] = column
				t.Columns = append(t.Columns, member.Name)
				cells = append(cells, nil)
			}
			cells[column] = member.Value
		}
		if len(t.Columns) > maxColumns || len(t.Columns)*len(objects) > maxCells {
			const format = "the table has more than %d columns or %d million cells. Select fewer with jq"
			return nil, fmt.Errorf(format, maxColumns, maxCells/1_000_000)
		}
		t.cells[row] = cells
	}
	return t, nil
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.objects) }

// Object returns a row as it was sent.
func (t *Table) Object(row int) rawjson.Value { return t.objects[row] }

// Cell returns nil for a missing value.
func (t *Table) Cell(row, column int) rawjson.Value {
	if column >= len(t.cells[row]) {
		return nil
	}
	return t.cells[row][column]
}

// Text returns the content of a string, the compact JSON of another value, and "" for a missing one.
func Text(value rawjson.Value) string {
	switch rawjson.Kind(value) {
	case '"':
		return rawjson.Text(value)
	case '{', '[':
		return string(rawjson.Compact(value))
	}
	return string(value)
}

// Preview returns the start of a value's text, on one line and without control characters.
func Preview(value rawjson.Value) string {
	const longValue = 16 * previewBytes
	switch {
	case len(value) <= longValue:
		return human.Line(Text(value), previewBytes)
	case rawjson.Kind(value) == '"':
		return human.Line(Text(rawjson.Abridge(value, longValue)), previewBytes)
	}
	return human.Line(string(value[:longValue]), previewBytes)
}
