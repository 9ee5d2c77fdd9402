package widget

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mcploupe/app/document"
)

const doubleClick = 400 * time.Millisecond

type pointerState struct {
	onBar    bool
	lastDown time.Time
}

func (t *Text) selection() (from, to int) { return min(t.anchor, t.caret), max(t.anchor, t.caret) }

// SelectedText returns the selection.
func (t *Text) SelectedText() string {
	from, to := t.selection()
	return string(t.layout.Doc.Text[from:to])
}

// hitTest returns the row and the document offset at a position.
func (t *Text) hitTest(at fyne.Position) (document.Row, int) {
	if t.layout.Rows() == 0 {
		return document.Row{}, 0
	}
	index := t.scroll.rowAt(at.Y)
	row := t.layout.Row(min(max(index, 0), t.layout.Rows()-1))
	if index >= t.layout.Rows() {
		return row, row.End
	}
	return row, t.layout.OffsetAt(row, at.X-t.left())
}

// MouseDown implements desktop.Mouseable.
func (t *Text) MouseDown(event *desktop.MouseEvent) {
	t.pointer.onBar = t.scroll.onBar(event.Position, t.Size().Width)
	defer t.takeFocus()
	defer t.self.Refresh()
	row, offset := t.hitTest(event.Position)
	onFoldArrow := event.Position.X < t.left()+t.layout.Indent(row.Line)
	switch {
	case event.Button != desktop.MouseButtonPrimary:
	case t.pointer.onBar:
		t.scroll.dragBar(event.Position.Y)
	case t.layout.Doc.Foldable(row.Line) && (t.layout.Folded(row.Line) || onFoldArrow):
		t.layout.Toggle(row.Line)
	case event.Modifier&fyne.KeyModifierShift != 0:
		t.caret = offset
	case time.Since(t.pointer.lastDown) < doubleClick && offset == t.anchor:
		t.anchor, t.caret = t.layout.Doc.WordAt(offset)
	default:
		t.anchor, t.caret = offset, offset
		t.pointer.lastDown = time.Now()
	}
}

// MouseUp implements desktop.Mouseable.
func (t *Text) MouseUp(*desktop.MouseEvent) {}

// Dragged implements fyne.Draggable.
func (t *Text) Dragged(drag *fyne.DragEvent) {
	if t.pointer.onBar {
		t.scroll.dragBar(drag.Position.Y)
	} else {
		_, t.caret = t.hitTest(drag.Position)
		t.scroll.reveal(t.layout.RowAt(t.caret))
	}
	t.self.Refresh()
}

// DragEnd implements fyne.Draggable.
func (t *Text) DragEnd() { t.keepFocusAfterDrag() }

// Disabled keeps Tab from stopping at text that has nothing to scroll, unless it was clicked.
func (t *Text) Disabled() bool { return t.find == nil && !t.hovered && !t.focused }

// Cursor implements desktop.Cursorable.
func (t *Text) Cursor() desktop.Cursor { return desktop.TextCursor }

// TypedKey implements fyne.Focusable.
func (t *Text) TypedKey(key *fyne.KeyEvent) {
	if step := t.scroll.keyStep(key.Name); step != 0 {
		t.scroll.moveTo(t.scroll.offset + float64(step)*float64(t.scroll.rowHeight))
		t.self.Refresh()
	} else {
		forwardKey(t.self, key)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (t *Text) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut.(type) {
	case *fyne.ShortcutCopy:
		if t.anchor != t.caret {
			Copy(t.SelectedText())
		}
	case *fyne.ShortcutSelectAll:
		t.anchor, t.caret = 0, len(t.layout.Doc.Text)
		t.self.Refresh()
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (t *Text) TappedSecondary(at *fyne.PointEvent) {
	row, _ := t.hitTest(at.Position)
	doc := t.layout.Doc
	items := []*fyne.MenuItem{
		{Label: "Copy", Action: func() { Copy(t.SelectedText()) }, Disabled: t.anchor == t.caret},
		fyne.NewMenuItem("Copy all", func() { Copy(string(doc.Text)) }),
	}
	if doc.IsJSON {
		fold := func(fold bool) func() {
			return func() {
				t.layout.FoldAll(fold)
				t.self.Refresh()
			}
		}
		items = append(items,
			fyne.NewMenuItem("Copy value", func() { Copy(doc.Value(row.Line)) }),
			fyne.NewMenuItem("Copy path", func() { Copy(doc.Path(row.Line)) }),
			t.keepItem(row.Line),
			fyne.NewMenuItemSeparator(),
			fyne.NewMenuItem("Collapse all", fold(true)),
			fyne.NewMenuItem("Expand all", fold(false)),
		)
	} else {
		items = append(items, t.keepItem(row.Line))
	}
	if t.find != nil {
		items = append(items, fyne.NewMenuItemSeparator(), fyne.NewMenuItem("Find…", t.find))
	}
	ShowMenu(t.self, at.Position, items...)
}
