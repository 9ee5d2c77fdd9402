package views

import (
	"runtime"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/views/widget"
)

// sideTitles names the sides of each split that can be maximized.
var sideTitles = map[string][2]string{
	"list":      {"List", ""},
	"result":    {formTitle, "Result"},
	"detail":    {"Event log", "Log detail"},
	"server":    {"Server details", "Request"},
	"timeline":  {"Timeline", "Detail"},
	"listeners": {"Timeline", "Listeners"},
	"editor":    {"Detail", "Listener editor"},
	"problems":  {"Problems", "Problem detail"},
	"calls":     {"List", ""},
	"call":      {formTitle, "Result"},
	"skill":     {"Skill", "File"},
	"feed":      {formTitle, "Occurrences"},
	"sign-in":   {"Steps", "Step detail"},
}

const formTitle = "Form"

func titleOf(side widget.Side) string { return sideTitles[side.Split][side.Index] }

// maximizer lets one pane fill the window.
type maximizer struct {
	w      *window
	button *widget.Button
	side   widget.Side
	// undo is nil unless side is maximized.
	undo func()
}

func newMaximizer(w *window) *maximizer {
	m := &maximizer{w: w}
	m.button = widget.NewButton("Maximize", widget.Link, func() {
		if m.undo != nil {
			m.restore()
			return
		}
		m.showMenu()
	})
	m.button.SetTip(shortcutName(maximizeShortcut(runtime.GOOS)) + " maximizes the pane that has the focus, and restores it")
	return m
}

// panes returns the innermost sides in view that have a title.
func (m *maximizer) panes() []widget.Side {
	untitled := func(side widget.Side) bool { return titleOf(side) == "" }
	titled := func(tree fyne.CanvasObject) []widget.Side { return slices.DeleteFunc(widget.Sides(tree), untitled) }
	isDivided := func(side widget.Side) bool { return len(titled(side.Object())) > 0 }
	return slices.DeleteFunc(titled(m.w.native.Content()), isDivided)
}

func (m *maximizer) showMenu() {
	var items []*fyne.MenuItem
	for _, side := range m.panes() {
		items = append(items, fyne.NewMenuItem(titleOf(side), func() { m.maximize(side) }))
	}
	if len(items) > 0 {
		widget.ShowMenuUnder(m.button, items...)
	}
}

// toggle restores the panes, or maximizes the one with the focus, or else offers them all.
func (m *maximizer) toggle() {
	if m.undo != nil {
		m.restore()
		return
	}
	for _, side := range m.panes() {
		if side.Contains(m.w.focused()) {
			m.maximize(side)
			return
		}
	}
	m.showMenu()
}

func (m *maximizer) maximize(side widget.Side) {
	if !side.Contains(m.w.focused()) {
		m.w.native.Canvas().Unfocus()
	}
	m.side = side
	m.undo = side.Maximize(m.w.native.Content())
	m.button.Kind = widget.Chip
	m.button.Set("Restore panes", true)
}

func (m *maximizer) restore() {
	if m.undo == nil {
		return
	}
	m.undo()
	m.undo = nil
	m.button.Kind = widget.Link
	m.button.Set("Maximize", false)
}

// reveal restores the panes unless an object is in view.
func (m *maximizer) reveal(wanted fyne.CanvasObject) {
	isWanted := func(object fyne.CanvasObject) bool { return object == wanted }
	if m.undo != nil && !widget.Walk(m.w.native.Content(), isWanted) {
		m.restore()
	}
}

// callStarted restores the panes if a maximized form would hide the result.
func (m *maximizer) callStarted() {
	if titleOf(m.side) == formTitle {
		m.restore()
	}
}

// refresh restores the panes once the maximized one has left the window.
func (m *maximizer) refresh() {
	if m.undo != nil {
		m.reveal(m.side.Object())
	}
	widget.SetVisible(m.button, m.w.app.Current != nil)
}
