package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/views/widget"
)

// withResult is a pane that shows a result.
type withResult interface{ shownResult() *resultView }

func (c *catalogPane) shownResult() *resultView { return c.result }
func (c *callsPane) shownResult() *resultView   { return c.result }
func (s *serverPane) shownResult() *resultView  { return s.result }

// onResult wraps an action so that it runs only while a result pane is on the screen.
func (w *window) onResult(action func(*resultView)) func() {
	return w.onPage(func(p *page) {
		current, ok := p.pane().(withResult)
		if !ok || !widget.Walk(p.view, func(object fyne.CanvasObject) bool { return object == current.shownResult().view }) {
			w.app.UI.Announce("This pane shows no result.")
			return
		}
		action(current.shownResult())
	})
}

// goToResult moves the focus to the result, and from there to its tabs and back.
func (v *resultView) goToResult() {
	w := v.page.w
	if w.native.Canvas().Focused() == v.body() && v.tabs.Visible() {
		w.focus(v.tabs)
	} else {
		v.takeFocus()
	}
}

func (v *resultView) takeFocus() { v.page.w.focus(v.body()) }

// reader is a control that scrolls and searches what it shows: a viewer, a table or rendered Markdown.
type reader interface {
	fyne.Focusable
	Find()
}

// body returns the control whose keys scroll what is shown. For a run with nothing to show it may be nil.
func (v *resultView) body() (found fyne.Focusable) {
	if !v.keys.Disabled() {
		return v.keys
	}
	widget.Walk(v.slot, func(object fyne.CanvasObject) bool {
		if control, ok := object.(reader); ok {
			found = control
		}
		return found != nil
	})
	if found == nil && v.tabs.Visible() {
		return v.tabs
	}
	return found
}
