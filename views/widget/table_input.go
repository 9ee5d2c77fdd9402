package widget

import (
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Find is what Ctrl+F does.
func (t *Table) Find() { t.OnFind() }

// TypedShortcut implements fyne.Shortcutable.
func (t *Table) TypedShortcut(shortcut fyne.Shortcut) {
	if _, isCopy := shortcut.(*fyne.ShortcutCopy); isCopy && t.hasCursor() {
		t.OnCopy()
	}
}

// FocusGained implements fyne.Focusable. It shows the cursor, so that the focus can be seen.
func (t *Table) FocusGained() {
	if t.Cursor < 0 && t.count() > 0 {
		t.Cursor = t.scroll.rowAt(0)
	}
	t.List.FocusGained()
}

// TappedSecondary implements fyne.SecondaryTappable.
func (t *Table) TappedSecondary(at *fyne.PointEvent) {
	row := t.scroll.rowAt(at.Position.Y)
	if row < t.count() && len(t.widths) > 0 {
		t.Column = t.columnAt(at.Position.X)
		t.Select(row)
		ShowMenu(t, at.Position, t.Menu(row)...)
	}
}

func (t *Table) hasCursor() bool { return t.Cursor >= 0 && t.Cursor < t.count() && len(t.widths) > 0 }

func (t *Table) key(key *fyne.KeyEvent) bool {
	switch {
	case key.Name == fyne.KeyLeft:
		t.selectColumn(t.Column - 1)
	case key.Name == fyne.KeyRight:
		t.selectColumn(t.Column + 1)
	case isEnter(key) && len(t.widths) > 0:
		t.OnHeader(t.Column)
	case (key.Name == fyne.KeySpace || key.Name == desktop.KeyMenu) && t.hasCursor():
		t.ShowRow(t.Cursor)
		below := float64(t.Cursor+1)*float64(t.scroll.rowHeight) - t.scroll.offset
		ShowMenu(t, fyne.NewPos(max(0, t.left(t.Column)-t.offset), float32(below)), t.Menu(t.Cursor)...)
	default:
		return false
	}
	return true
}

// selectColumn moves the cursor to a column and into view.
func (t *Table) selectColumn(column int) {
	if column < 0 || column >= len(t.widths) {
		return
	}
	t.Column = column
	t.scrollSideways(min(max(t.offset, t.left(column+1)-t.Size().Width), t.left(column)))
}

// wheelSideways takes a wheel that moves mostly sideways, as it also does with Shift.
func (t *Table) wheelSideways(event *fyne.ScrollEvent) bool {
	moved := event.Scrolled.DX
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok && driver.CurrentKeyModifiers() == fyne.KeyModifierShift {
		moved += event.Scrolled.DY
	} else if math.Abs(float64(moved)) <= math.Abs(float64(event.Scrolled.DY)) {
		return false
	}
	t.scrollSideways(t.offset - wheelFactor*moved)
	return true
}

func (t *Table) dragBar(x float32) {
	t.scrollSideways(t.maxOffset() * (x - t.thumbWidth()/2) / max(1, t.Size().Width-t.thumbWidth()))
}

// columnEndingAt returns the column whose right edge is near x, or -1.
func (t *Table) columnEndingAt(x float32) int {
	const reach = 12
	column := t.columnAt(x - reach)
	if math.Abs(float64(t.left(column+1)-t.offset-x)) > reach {
		return -1
	}
	return column
}

// resizeColumn moves the edge between two columns that is near x.
func (t *Table) resizeColumn(x, movedX float32) {
	if column := t.columnEndingAt(x); column >= 0 {
		t.textWidths = nil
		t.widths[column] = max(minColumnWidth, t.widths[column]+movedX)
		t.scrollSideways(t.offset)
	}
}
