package views

import (
	"context"

	"fyne.io/fyne/v2"

	"mcploupe/app/query"
	"mcploupe/app/request"
	"mcploupe/app/table"
	"mcploupe/app/ui"
	"mcploupe/views/widget"
)

// findTablesInline is the largest result whose tables are looked for on the UI thread, so that its tabs come at once.
const findTablesInline = 64 << 10

// resultFilter is the jq box above a result. It also decides which arrays the Table tab offers.
type resultFilter struct {
	w    *window
	view *fyne.Container
	live *query.Live

	toggle  *widget.Button
	entry   *widget.Entry
	problem *widget.Text

	tables *table.Browser
	// inResult has the result's own arrays, and offered the output whose arrays replace them.
	inResult []table.Source
	offered  *query.Output
	finding  ui.Restartable
}

func newResultFilter(v *resultView) *resultFilter {
	w := v.page.w
	f := &resultFilter{
		w:       w,
		live:    query.NewLive(w.app.UI, v.page.entry.Secrets),
		tables:  table.NewBrowser(w.app.UI),
		problem: newNote(),
	}
	closeAndFocusResult := func() {
		f.close()
		v.refresh()
		v.takeFocus()
	}
	f.toggle = widget.NewButton("jq", widget.Chip, func() {
		if f.toggle.On {
			closeAndFocusResult()
		} else {
			v.openFilter()
		}
	}).WithTip("Filter the result with jq (" + shortcutText("U") + ")")
	f.entry = widget.NewEntry("", func(expression string) {
		f.live.SetExpression(expression)
		v.refresh()
	}).Mono()
	f.entry.OnEnter = v.takeFocus
	f.entry.OnKey = func(key *fyne.KeyEvent) bool {
		if key.Name != fyne.KeyEscape {
			return false
		}
		closeAndFocusResult()
		return true
	}
	f.view = widget.Pad(2, widget.Gap, widget.Column(2, f.entry, f.problem))
	f.view.Hide()
	return f
}

// setResult takes a result, or nil. The expression stays, and runs on it.
func (f *resultFilter) setResult(result *request.Result) {
	f.finding.Cancel()
	f.setTables(nil)
	if result == nil || result.JSON == nil {
		f.live.SetResult(nil)
		return
	}
	f.live.SetResult(result.JSON)
	if result.Size <= findTablesInline {
		f.setTables(result.Tables())
		return
	}
	ui.Restart(f.w.app.UI, &f.finding, func(context.Context) []table.Source { return result.Tables() }, f.setTables)
}

func (f *resultFilter) setTables(sources []table.Source) {
	f.inResult = sources
	if f.offered == nil {
		f.tables.SetSources(sources)
	}
}

func (f *resultFilter) refresh(hasResult bool) {
	widget.SetVisible(f.toggle, hasResult)
	widget.SetVisible(f.view, f.toggle.On)
	f.problem.Set(f.live.Problem, widget.Warning)
	if f.live.Output == f.offered {
		return
	}
	f.offered = f.live.Output
	if f.offered == nil {
		f.tables.SetSources(f.inResult)
	} else {
		f.tables.SetSources(f.offered.Tables)
	}
}

// close keeps the text, for the next time that the box opens.
func (f *resultFilter) close() {
	f.toggle.Set(f.toggle.Text, false)
	f.live.SetExpression("")
}

// openFilter shows the jq box, and puts the caret in it.
func (v *resultView) openFilter() {
	f := v.filter
	if v.built.result == nil || v.built.result.JSON == nil {
		v.page.w.app.UI.Announce("There is no result to filter. Run a call first.")
		return
	}
	if !f.toggle.On {
		f.toggle.Set(f.toggle.Text, true)
		f.live.SetExpression(f.entry.Text)
	}
	f.entry.SetPlaceHolder(exampleExpression(v.built.result))
	v.refresh()
	v.page.w.focus(f.entry)
}

// exampleExpression shows where this kind of result has its data.
func exampleExpression(result *request.Result) string {
	if result.Structured != nil {
		return "jq, such as .structuredContent"
	}
	return "jq on the raw result, such as keys"
}
