package widget

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
)

// List shows any number of rows of one height, and paints only those in view.
type List struct {
	focusable
	// Cursor is the selected row, or -1.
	Cursor int
	// Follow keeps the end in view as rows are added. Scrolling away turns it off.
	Follow bool
	// OnFollow is called when scrolling changes Follow. Without it the list never follows.
	OnFollow func()
	// Empty is the text to show when there are no rows.
	Empty string

	OnSelect func(row int)
	// OnTap is called for a click, after OnSelect, with the position in the row.
	OnTap func(row int, x float32)
	// OnKey may handle a key first, and reports whether it did.
	OnKey func(*fyne.KeyEvent) bool
	// OnWheel may handle the wheel first, and reports whether it did.
	OnWheel func(*fyne.ScrollEvent) bool
	// OnDrag is told how far a drag on the rows has moved sideways.
	OnDrag func(movedX float32)
	// BeforePaint is told which rows are in view.
	BeforePaint func(first, last int)
	// Menu returns a row's context menu.
	Menu func(row int) []*fyne.MenuItem
	// Unselectable reports a row that cannot be selected, such as a heading.
	Unselectable func(row int) bool

	count    func() int
	paintRow func(*Painter, int)
	scroll   scroller
	hoverRow int
	onBar    bool
}

// NewList returns a list whose rows are rowHeight pixels high.
func NewList(rowHeight int, count func() int, paintRow func(p *Painter, row int)) *List {
	list := new(List)
	list.init(list, rowHeight, count, paintRow)
	return list
}

// init prepares a list, which may be a part of the widget self.
func (l *List) init(self fyne.Widget, rowHeight int, count func() int, paintRow func(*Painter, int)) {
	l.Cursor = -1
	l.OnSelect = func(int) {}
	l.OnTap = func(int, float32) {}
	l.Unselectable = func(int) bool { return false }
	l.OnWheel = func(*fyne.ScrollEvent) bool { return false }
	l.OnDrag = func(float32) {}
	l.BeforePaint = func(int, int) {}
	l.count = count
	l.paintRow = paintRow
	l.scroll = scroller{rowHeight: float32(rowHeight)}
	l.hoverRow = -1
	l.extend(self)
}

// Select moves the cursor to a row and into view, and calls OnSelect.
func (l *List) Select(row int) {
	if row >= 0 && row < l.count() && !l.Unselectable(row) {
		l.ShowRow(row)
		l.OnSelect(row)
	}
}

// ShowRow moves the cursor to a row and into view.
func (l *List) ShowRow(row int) {
	l.Cursor = row
	l.scroll.measure(l.count(), l.Size().Height)
	if l.scroll.viewHeight > 0 {
		l.scroll.reveal(max(row, 0))
	}
	l.scrolled()
}

// ScrollTo brings a row to the top, and leaves the cursor where it is.
func (l *List) ScrollTo(row int) {
	l.scroll.measure(l.count(), l.Size().Height)
	l.scroll.moveTo(float64(row) * float64(l.scroll.rowHeight))
	l.scrolled()
}

func (l *List) scrolled() {
	if l.OnFollow != nil && l.Follow != l.scroll.atEnd() {
		l.Follow = !l.Follow
		l.OnFollow()
	}
	l.Refresh()
}

// Step moves the cursor as a key asks, and reports whether it is such a key.
func (l *List) Step(key *fyne.KeyEvent) bool {
	step := l.scroll.keyStep(key.Name)
	if step == 0 {
		return false
	}
	row := min(max(l.Cursor+step, 0), l.count()-1)
	for row >= 0 && row < l.count() && l.Unselectable(row) {
		row += cmp.Compare(step, 0)
	}
	l.Select(row)
	return true
}

// StepVertically is Step for a search field, which needs Home and End itself.
func (l *List) StepVertically(key *fyne.KeyEvent) bool {
	if key.Name == fyne.KeyHome || key.Name == fyne.KeyEnd {
		return false
	}
	return l.Step(key)
}

// TypedKey implements fyne.Focusable.
func (l *List) TypedKey(key *fyne.KeyEvent) {
	handled := l.OnKey != nil && l.OnKey(key)
	if !handled {
		handled = l.Step(key)
	}
	if !handled {
		forwardKey(l.self, key)
	}
}

// Scrolled implements fyne.Scrollable.
func (l *List) Scrolled(event *fyne.ScrollEvent) {
	handled := l.OnWheel(event)
	if handled {
		return
	}
	l.scroll.wheel(event)
	l.hoverRow = -1
	l.scrolled()
}

// MouseDown implements desktop.Mouseable.
func (l *List) MouseDown(event *desktop.MouseEvent) {
	l.takeFocus()
	row := l.scroll.rowAt(event.Position.Y)
	l.onBar = l.scroll.onBar(event.Position, l.Size().Width)
	if l.onBar {
		l.Dragged(&fyne.DragEvent{PointEvent: event.PointEvent})
	} else if row < l.count() && !l.Unselectable(row) && event.Button == desktop.MouseButtonPrimary {
		l.Select(row)
		l.OnTap(row, event.Position.X)
	}
}

// MouseUp implements desktop.Mouseable.
func (l *List) MouseUp(*desktop.MouseEvent) {}

// TappedSecondary implements fyne.SecondaryTappable.
func (l *List) TappedSecondary(at *fyne.PointEvent) {
	if row := l.scroll.rowAt(at.Position.Y); l.Menu != nil && row < l.count() {
		if items := l.Menu(row); len(items) > 0 {
			ShowMenu(l, at.Position, items...)
		}
	}
}

// Dragged implements fyne.Draggable.
func (l *List) Dragged(drag *fyne.DragEvent) {
	if l.onBar {
		l.scroll.dragBar(drag.Position.Y)
		l.scrolled()
	} else if drag.Dragged.DX != 0 {
		l.OnDrag(drag.Dragged.DX)
	}
}

// DragEnd implements fyne.Draggable.
func (l *List) DragEnd() { l.keepFocusAfterDrag() }

// MouseMoved implements desktop.Hoverable.
func (l *List) MouseMoved(event *desktop.MouseEvent) {
	if row := l.scroll.rowAt(event.Position.Y); row != l.hoverRow {
		l.hoverRow = row
		l.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (l *List) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(l) }

func (l *List) minSize() fyne.Size { return fyne.NewSize(0, l.scroll.rowHeight) }

func (l *List) paint(p *Painter) {
	l.scroll.measure(l.count(), p.Height)
	if l.Follow {
		l.scroll.moveTo(l.scroll.maxOffset())
	}
	l.BeforePaint(l.scroll.rowAt(0), min(l.scroll.rows-1, l.scroll.rowAt(p.Height-1)))
	if l.scroll.rows == 0 {
		p.Height = 32
		p.Text(12, p.Width, l.Empty, Secondary)
	}
	l.scroll.paint(p, func(row int) {
		if row == l.Cursor {
			p.Fill(Selected)
		} else if l.hovered && row == l.hoverRow && !l.Unselectable(row) {
			p.Fill(theme.ColorNameHover)
		}
		if row == l.Cursor && l.focused {
			p.Box(Box{Width: 2, Height: p.Height, Fill: Accent})
		}
		l.paintRow(p, row)
	})
}
