package widget

import (
	"fmt"
	"strconv"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/internal/dev/mcptest"
)

// numbers returns a list that shows each row's number, with ten rows in view.
func numbers(t *testing.T, rows int) *List {
	paint := func(p *Painter, row int) { p.Text(0, p.Width, strconv.Itoa(row), Code) }
	list := NewList(20, func() int { return rows }, paint)
	list.Empty = "No rows"
	show(t, list)
	return list
}

func TestListPaintsOnlyTheRowsInView(t *testing.T) {
	mcptest.Equal(t, "empty", drawn(numbers(t, 0)), "No rows")
	list := numbers(t, 1_000_000)
	list.Select(500)
	mcptest.Equal(t, "rows", drawn(list), "491|492|493|494|495|496|497|498|499|500")
}

func TestListKeysSkipUnselectableRows(t *testing.T) {
	var selected []int
	list := numbers(t, 100)
	list.Unselectable = func(row int) bool { return row%10 == 0 }
	list.OnSelect = func(row int) { selected = append(selected, row) }
	press(list, fyne.KeyDown, fyne.KeyPageDown, fyne.KeyUp, fyne.KeyEnd, fyne.KeyDown)
	mcptest.Equal(t, "selected", fmt.Sprint(selected), "[1 11 9 99 99]")
	mcptest.Equal(t, "Home is left to a search field", list.StepVertically(&fyne.KeyEvent{Name: fyne.KeyHome}), false)
}

func TestListClickSelectsARowButTheScrollBarOnlyScrolls(t *testing.T) {
	var taps string
	list := numbers(t, 100)
	list.OnTap = func(row int, x float32) { taps += fmt.Sprint(row, " at ", x) }
	list.MouseDown(clickAt(30, 45))
	list.MouseDown(clickAt(395, 199))
	mcptest.Equal(t, "taps", taps, "2 at 30")
	mcptest.Equal(t, "cursor", list.Cursor, 2)
	mcptest.Equal(t, "rows", drawn(list), "90|91|92|93|94|95|96|97|98|99")
}
