package table

import (
	"slices"
	"strings"
)

// Order is how rows are sorted. The zero value leaves them as they were sent.
type Order struct {
	Column    string
	Direction Direction
}

// Direction is the sign of a comparison.
type Direction int

// The directions.
const (
	Unsorted   Direction = 0
	Ascending  Direction = 1
	Descending Direction = -1
)

// Toggle returns the order after a click on a column: ascending, then descending, then unsorted.
func (o Order) Toggle(column string) Order {
	switch {
	case o.Column != column || o.Direction == Unsorted:
		return Order{column, Ascending}
	case o.Direction == Ascending:
		return Order{column, Descending}
	}
	return Order{}
}

// View is some rows of a table, in an order.
type View struct {
	Table *Table
	Rows  []int
}

// View returns the rows whose values have every word of a filter, in any letter case.
func (t *Table) View(filter string, order Order) View {
	words := strings.Fields(strings.ToLower(filter))
	rows := make([]int, 0, t.Len())
	for row := range t.Len() {
		lacks := func(word string) bool { return !strings.Contains(t.searchText()[row], word) }
		if !slices.ContainsFunc(words, lacks) {
			rows = append(rows, row)
		}
	}
	if column := slices.Index(t.Columns, order.Column); column >= 0 && order.Direction != Unsorted {
		t.sort(rows, column, order.Direction)
	}
	return View{Table: t, Rows: rows}
}

func (t *Table) lowerCaseRows() []string {
	texts := make([]string, t.Len())
	var text []byte
	for row, cells := range t.cells {
		text = text[:0]
		for _, cell := range cells {
			text = append(text, Text(cell)...)
			text = append(text, '\n')
		}
		texts[row] = strings.ToLower(string(text))
	}
	return texts
}
