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
	chooser    *widget.Button
	summary    *widget.Label
	viewer     *widget.Viewer
}

func newCompareView(w *window) *compareView {
	v := &compareView{w: w, summary: widget.NewLabel(), viewer: widget.NewViewer(widget.Code)}
	v.chooser = widget.NewButton("", widget.Link, v.choose).WithHint("▾")
	header := widget.Pad(4, 12, widget.Row(widget.Gap, v.chooser, widget.Grow(v.summary)))
	v.view = widget.Column(0, header, widget.Grow(v.viewer.View))
	return v
}

func (v *compareView) show(run *runs.Run) {
	if run != v.run {
		v.run = run
		v.compareWith(run.Previous())
	}
}

func (v *compareView) choose() {
	var choices []jump.Choice
	for _, other := range v.w.app.Results() {
		if other != v.run {
			kind := other.When() + " · " + other.ServerName()
			choices = append(choices, jump.Choice{Name: other.Title(), Kind: kind, Do: func() { v.compareWith(other) }})
		}
	}
	v.w.showPicker("Compare with another result", choices)
}

func (v *compareView) compareWith(other *runs.Run) {
	run := v.run
	v.other = other
	v.summary.Set()
	v.viewer.SetDocument(document.Plain(""))
	if other == nil {
		v.chooser.Set("Choose a result to compare with", false)
		return
	}
	v.chooser.Set("Compared with "+other.Title(), false)
	run.CompareWith(other, func(comparison request.Comparison) {
		if run != v.run || other != v.other {
			return
		}
		v.summary.Set(widget.Styled(comparison.Summary, widget.Secondary))
		v.viewer.SetDocument(comparison.Diff)
	})
}
