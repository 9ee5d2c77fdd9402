package views

import (
	"cmp"

	"mcploupe/app"
	"mcploupe/app/change"
	"mcploupe/app/document"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// showChanges lists differences, with the selected one line by line beside them.
func (w *window) showChanges(title string, changes []change.Change) {
	viewer, details := widget.NewViewer(widget.Code), widget.NewText("", widget.Style{})
	list := widget.NewList(40, func() int { return len(changes) }, func(p *widget.Painter, row int) {
		changed := changes[row]
		sign, note := widget.Styled(map[string]string{"added": "+", "removed": "−"}[changed.What], widget.Code), string(changed.Kind)+" "+changed.What
		if sign.Text = cmp.Or(sign.Text, "~"); changed.Breaking() {
			sign, note = widget.Styled("⚠", widget.Code.In(widget.Danger)), "breaking · "+note
		}
		paintTwoLines(p, sign, human.Line(changed.Key, 200), note, human.Line(changed.Summary(), 300))
	})
	list.Empty = "There is no difference."
	list.OnSelect = func(row int) {
		changed := changes[row]
		details.Set(human.Sentence(human.Line(changed.Summary(), 400)), widget.Foreground)
		app.Background(w.app, func() *document.Document {
			diff, _ := document.Diff(changed.Before, changed.After)
			return diff
		}, func(diff *document.Document) {
			if list.Cursor == row {
				viewer.SetDocument(diff)
			}
		})
	}
	list.Select(0)
	body := w.split(widget.SplitOptions{Name: "changes", Default: 0.42, MinSizes: [2]float32{240, 300}}, list, widget.Column(4, widget.Pad(0, 11, details), widget.Grow(viewer.View)))
	w.showPrompt(prompt{title: title, width: 960, leave: "Close", body: widget.Framed(widget.WithMinSize(0, 420, body))})
	w.focus(list)
}
