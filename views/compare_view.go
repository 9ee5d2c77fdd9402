package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/document"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// compareView shows how a result differs from another: the one before it, unless the user chooses.
type compareView struct {
	w    *window
	view fyne.CanvasObject

	run, against *app.Run
	chooser      *widget.Button
	verdict      *widget.Label
	viewer       *widget.Viewer
}

func newCompareView(w *window) *compareView {
	v := &compareView{w: w, verdict: widget.NewLabel(), viewer: widget.NewViewer(widget.Code)}
	v.chooser = widget.NewButton("", widget.Link, v.choose).WithHint("▾")
	v.view = widget.Column(0, widget.Pad(4, 12, widget.Row(widget.Gap, v.chooser, widget.Grow(v.verdict))), widget.Grow(v.viewer.View))
	return v
}

func (v *compareView) show(run *app.Run) {
	if run != v.run {
		v.run = run
		v.compareWith(run.Previous())
	}
}

func (v *compareView) choose() {
	var choices []app.Destination
	for _, other := range v.w.app.Results() {
		if other != v.run {
			choices = append(choices, app.Destination{Name: other.Title(), Kind: other.When() + " · " + other.ServerName(), Do: func() { v.compareWith(other) }})
		}
	}
	v.w.showPicker("Compare with any other result", choices)
}

func (v *compareView) compareWith(against *app.Run) {
	run := v.run
	v.against = against
	v.verdict.Set()
	v.viewer.SetDocument(document.Plain(""))
	if against == nil {
		v.chooser.Set("Choose a result to compare with", false)
		return
	}
	v.chooser.Set("Against "+against.Title(), false)
	v.w.app.Compare(against, run, func(comparison app.Comparison) {
		if run != v.run || against != v.against {
			return
		}
		if v.viewer.SetDocument(comparison.Diff); comparison.Places == 0 {
			v.verdict.Set(widget.Styled("They are the same.", widget.Secondary))
		} else {
			v.verdict.Set(widget.Styled(human.Count(comparison.Places, "difference")+": − then, + now", widget.Secondary))
		}
	})
}
