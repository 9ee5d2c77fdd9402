package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// breakpointRow sets a listener's breakpoint and its condition.
type breakpointRow struct {
	page *page
	view *fyne.Container

	listener  string
	check     *widget.Button
	condition *widget.Entry
	errorText *widget.Text
	// unfinished has, by listener, a condition that was typed and is not valid yet.
	unfinished map[string]string
}

func newBreakpointRow(page *page) *breakpointRow {
	r := &breakpointRow{page: page, errorText: newNote(), unfinished: map[string]string{}}
	r.check = widget.NewButton("Breakpoint", widget.Check, func() {
		page.entry.Debugger().SetBreakpoint(r.listener, !r.check.On)
	}).WithTip("Pause before this listener runs. A middleware also pauses on the way out")
	r.condition = widget.NewEntry(`if: jq, such as .params.name == "echo"`, r.conditionChanged).Mono()
	r.view = widget.Column(2, widget.Row(widget.Gap, r.check, widget.Grow(r.condition)), r.errorText)
	return r
}

// conditionChanged applies a valid condition as it is typed.
func (r *breakpointRow) conditionChanged(text string) {
	message := ""
	delete(r.unfinished, r.listener)
	if err := r.page.entry.Debugger().SetCondition(r.listener, text); err != nil {
		message = human.Sentence(err.Error()) + " It is not applied."
		r.unfinished[r.listener] = text
	}
	r.errorText.Set(human.Cut(message, 300), widget.Danger)
}

func (r *breakpointRow) show(listener debugger.Listener) {
	if listener.Name != r.listener {
		r.listener = listener.Name
		r.condition.SetTextSilently(listener.Condition)
		r.errorText.Set("", widget.Danger)
		if text := r.unfinished[r.listener]; text != "" && r.page.entry.Debugger() != nil {
			r.condition.SetTextSilently(text)
			r.conditionChanged(text)
		}
	}
	r.check.Set(r.check.Text, listener.Breakpoint)
	widget.SetVisible(r.view, listener.Name != "" && r.page.entry.Debugger() != nil)
}
