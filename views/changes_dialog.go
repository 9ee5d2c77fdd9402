package views

import (
	"mcploupe/app/change"
	"mcploupe/app/document"
	"mcploupe/app/ui"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// showChanges lists differences, with a diff of the selected one.
func (w *window) showChanges(title, subtitle string, changes []change.Change) {
	viewer := widget.NewViewer(widget.Code)
	summary := paragraph("")
	paint := func(p *widget.Painter, row int) { paintChange(p, changes[row]) }
	list := widget.NewList(40, func() int { return len(changes) }, paint)
	list.OnSelect = func(row int) {
		selected := changes[row]
		summary.Set(human.Sentence(human.Line(selected.Summary(), 400)), widget.Foreground)
		diff := func() *document.Document {
			doc, _ := document.Diff(selected.Before, selected.After)
			return doc
		}
		ui.Background(w.app.UI, diff, func(doc *document.Document) {
			if list.Cursor == row {
				viewer.SetDocument(doc)
			}
		})
	}
	list.Select(0)
	detail := widget.Column(4, widget.Pad(0, 11, summary), widget.Grow(viewer.View))
	body := w.sideBySide("changes", 0.42, [2]float32{240, 300}, list, detail)
	framed := widget.Framed(widget.WithMinSize(0, 420, body))
	w.showPrompt(prompt{title: title, subtitle: subtitle, width: 960, cancel: "Close", body: framed})
	w.focus(list)
}

func paintChange(p *widget.Painter, one change.Change) {
	row := twoLines{
		sign:   widget.Styled("~", widget.Code),
		title:  human.Line(one.Key, 200),
		note:   string(one.Kind) + " " + one.What,
		second: human.Line(one.Summary(), 300),
	}
	switch {
	case one.Breaking():
		row.sign = sign("⚠", widget.Danger)
		row.note = "breaking · " + row.note
	case one.What == "added":
		row.sign.Text = "+"
	case one.What == "removed":
		row.sign.Text = "−"
	}
	paintTwoLines(p, row)
}
