package views

import (
	"fmt"

	"mcploupe/core/schema"
	"mcploupe/internal/core/about"
	"mcploupe/views/widget"
)

func (w *window) showAbout() {
	var dialog *widget.Dialog
	revisions := schema.Revisions()
	text := fmt.Sprintf("An inspector for Model Context Protocol servers, for the revisions %s to %s. MIT licence.\n\nCaptures and settings are in %s",
		revisions[len(revisions)-1], revisions[0], w.app.Home)
	closeButton := widget.NewButton("Close", widget.Primary, w.closing(&dialog, nil))
	dialog = widget.NewDialog(460, widget.NewLabel(widget.Styled(about.Name+" "+about.Version, widget.Heading)),
		widget.NewText(text, widget.Style{}), widget.Row(0, widget.Spacer(), closeButton))
	dialog.OnSubmit = closeButton.OnTapped
	w.open(dialog)
}
