package widget

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

type markdownMouse struct {
	onBar    bool
	lastDown time.Time
	// link is the address under the pointer, or "".
	link string
}

func (m *markdownText) selection() (from, to int) {
	return min(m.anchor, m.caret), max(m.anchor, m.caret)
}

func (m *markdownText) copySelection() {
	if from, to := m.selection(); from < to {
		Copy(string(m.doc.Plain.Text[from:to]))
	}
}

func (m *markdownText) hitTest(at fyne.Position) (offset int, link string) {
	if m.layout == nil {
		return 0, ""
	}
	return m.layout.At(at.X-m.margin, at.Y+float32(m.scroll.offset))
}

// MouseDown implements desktop.Mouseable.
func (m *markdownText) MouseDown(event *desktop.MouseEvent) {
	m.mouse.onBar = m.scroll.onBar(event.Position, m.Size().Width)
	offset, _ := m.hitTest(event.Position)
	switch {
	case event.Button != desktop.MouseButtonPrimary || m.doc == nil:
	case m.mouse.onBar:
		m.scroll.dragBar(event.Position.Y)
	case event.Modifier&fyne.KeyModifierShift != 0:
		m.caret = offset
	case time.Since(m.mouse.lastDown) < doubleClick && offset == m.anchor:
		m.anchor, m.caret = m.doc.Plain.WordAt(offset)
	default:
		m.anchor, m.caret = offset, offset
		m.mouse.lastDown = time.Now()
	}
	m.takeFocus()
	m.self.Refresh()
}

// MouseUp implements desktop.Mouseable.
func (m *markdownText) MouseUp(*desktop.MouseEvent) {}

// MouseMoved implements desktop.Hoverable.
func (m *markdownText) MouseMoved(event *desktop.MouseEvent) {
	_, m.mouse.link = m.hitTest(event.Position)
}

// Cursor implements desktop.Cursorable.
func (m *markdownText) Cursor() desktop.Cursor {
	if m.mouse.link != "" {
		return desktop.PointerCursor
	}
	return desktop.TextCursor
}

// Tapped implements fyne.Tappable.
func (m *markdownText) Tapped(event *fyne.PointEvent) {
	if _, link := m.hitTest(event.Position); link != "" && !m.mouse.onBar && m.anchor == m.caret {
		m.onLink(link)
	}
}

// Dragged implements fyne.Draggable.
func (m *markdownText) Dragged(drag *fyne.DragEvent) {
	if m.mouse.onBar {
		m.scroll.dragBar(drag.Position.Y)
	} else {
		m.caret, _ = m.hitTest(drag.Position)
		m.scroll.reveal(m.scroll.rowAt(drag.Position.Y))
	}
	m.self.Refresh()
}

// DragEnd implements fyne.Draggable.
func (m *markdownText) DragEnd() { m.keepFocusAfterDrag() }

// Disabled keeps Tab from stopping at text that has nothing to scroll, unless it was clicked.
func (m *markdownText) Disabled() bool { return m.scroll.maxOffset() == 0 && !m.hovered && !m.focused }

// Disabled lets Tab reach text that has a pane to itself.
func (s *markdownScroller) Disabled() bool { return s.maxRows > 0 && s.markdownText.Disabled() }

// TypedKey implements fyne.Focusable.
func (m *markdownText) TypedKey(key *fyne.KeyEvent) {
	step := m.scroll.keyStep(key.Name)
	if step == 0 {
		forwardKey(m.self, key)
		return
	}
	m.scroll.moveTo(m.scroll.offset + float64(step)*float64(m.scroll.rowHeight))
	m.self.Refresh()
}

// TypedShortcut implements fyne.Shortcutable.
func (m *markdownText) TypedShortcut(shortcut fyne.Shortcut) {
	if m.doc == nil {
		return
	}
	switch shortcut.(type) {
	case *fyne.ShortcutCopy:
		m.copySelection()
	case *fyne.ShortcutSelectAll:
		m.anchor, m.caret = 0, len(m.doc.Plain.Text)
		m.self.Refresh()
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (m *markdownText) TappedSecondary(at *fyne.PointEvent) {
	text := m.doc.Plain.Text
	from, to := m.selection()
	selected := string(text[from:to])
	items := []*fyne.MenuItem{
		{Label: "Copy", Action: func() { Copy(selected) }, Disabled: selected == ""},
		fyne.NewMenuItem("Copy all", func() { Copy(string(text)) }),
	}
	if _, link := m.hitTest(at.Position); link != "" {
		items = append(items, fyne.NewMenuItem("Copy link address", func() { Copy(link) }))
	}
	ShowMenu(m.self, at.Position, items...)
}
