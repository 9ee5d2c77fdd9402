package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/document"
	"mcploupe/app/jump"
	"mcploupe/app/request"
	"mcploupe/app/runs"
	"mcploupe/views/widget"
)

// compareView shows how a result differs from the previous one, or from one that the user chooses.
type compareView struct {
	w    *window
	view fyne.CanvasObject

	run, other *runs.Run
	// chosen says that the user chose the other run.
	chosen bool
	// remark counts the differences, or says why there are none to show.
	remark  *widget.Text
	chooser *widget.Button
	viewer  *widget.Viewer
}

func newCompareView(w *window) *compareView {
	v := &compareView{w: w, viewer: widget.NewViewer(widget.Code)}
	v.chooser = widget.NewButton("", widget.Link, v.choose).WithHint("▾")
	header := widget.Pad(4, 12, widget.Row(widget.Gap, v.chooser))
	v.remark = paragraph("")
	v.view = widget.Column(0, header, widget.Pad(0, 12, widget.Column(0, v.remark)), widget.Grow(v.viewer.View))
	return v
}

func (v *compareView) show(run *runs.Run) {
	// The previous run can change, since the history loads late and calls end in any order.
	if run != v.run || !v.chosen && run.Previous() != v.other {
		v.run = run
		v.chosen = false
		v.compareWith(run.Previous())
	}
}

func (v *compareView) choose() {
	var choices []jump.Choice
	for _, other := range v.w.app.Results() {
		if other != v.run {
			kind := other.When() + " · " + other.ServerName()
			choices = append(choices, jump.Choice{Name: other.Title(), Kind: kind, Do: func() {
				v.chosen = true
				v.compareWith(other)
			}})
		}
	}
	v.w.showPicker("Compare with another result", choices)
}

func (v *compareView) compareWith(other *runs.Run) {
	run := v.run
	v.other = other
	v.viewer.SetDocument(document.Plain(""))
	if other == nil {
		v.chooser.Set("Choose a result to compare with", false)
		v.remark.Set("There is no earlier run with a result. Run the call again to see what changes.", widget.Muted)
		return
	}
	v.remark.Set("Comparing…", widget.Muted)
	v.chooser.Set("Compared with "+other.Title(), false)
	run.CompareWith(other, func(comparison request.Comparison) {
		if run != v.run || other != v.other {
			return
		}
		v.remark.Set(comparison.Summary, widget.Muted)
		v.viewer.SetDocument(comparison.Diff)
		v.view.Refresh()
	})
}
