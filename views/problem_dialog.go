package views

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/document"
	"mcploupe/app/problem"
	"mcploupe/core/client"
	"mcploupe/views/widget"
)

// showProblem opens the error dialog.
func (w *window) showProblem(alert app.Alert) {
	var dialog *widget.Dialog
	kind := strings.ReplaceAll(string(alert.Kind), "_", " ")
	if alert.Kind != client.ErrInvalidArgument && alert.Kind != client.ErrTimeout {
		kind += " error"
	}
	head := widget.Row(widget.Gap, widget.Grow(widget.NewText(alert.Title, widget.Heading)), widget.NewLabel(widget.Badge(kind, widget.Danger)).FitText())

	body := widget.Column(10, widget.NewText(alert.Detail, widget.Style{}))
	body.Add(widget.NewText(alert.Reason, widget.Code.In(widget.Danger)))
	// Advice comes before long evidence, which could push it out of sight.
	if alert.Hint != "" {
		body.Add(titled("What to try", widget.NewText(alert.Hint, widget.Style{})))
	}
	for _, section := range alert.Evidence {
		body.Add(titled(section.Title, evidence(section)))
	}
	folds := widget.Column(2)
	for _, section := range alert.Background {
		folds.Add(folded(section, func() { dialog.Refresh() }))
	}
	body.Add(folds)

	copyReport := widget.NewButton("Copy report", widget.Plain, nil)
	copyReport.OnTapped = func() {
		widget.Copy(alert.Report())
		copyReport.Set("Copied", false)
	}
	buttons := []fyne.CanvasObject{copyReport}
	if alert.Exchange != 0 && alert.Server != nil {
		buttons = append(buttons, widget.NewButton("Show in log", widget.Plain, w.closing(&dialog, w.onServer(alert.Server, func() { w.page().log.reveal(alert.Exchange) }))))
	}
	closeButton := widget.NewButton("Close", widget.Plain, w.closing(&dialog, nil))
	buttons = append(buttons, widget.Spacer(), closeButton)
	main := closeButton
	if remedy := w.remedy(alert); remedy.do != nil {
		main = widget.NewButton(remedy.label, widget.Primary, w.closing(&dialog, w.onServer(alert.Server, remedy.do)))
		buttons = append(buttons, main)
	}

	dialog = widget.NewDialog(720, head, body, widget.Row(widget.Gap, buttons...))
	dialog.OnSubmit = main.OnTapped
	w.open(dialog)
	w.focus(closeButton)
}

// onServer returns an action that first goes to a server, unless that has been closed since.
func (w *window) onServer(server *app.Server, then func()) func() {
	return func() {
		if slices.Contains(w.app.Servers, server) {
			w.app.Open(server)
			w.refresh()
			then()
		}
	}
}

// remedy is the button that tries what the hint advises.
func (w *window) remedy(alert app.Alert) action {
	server, repeatable := alert.Server, alert.Run != nil && alert.Run.CanRepeat()
	switch {
	case server == nil:
		return action{}
	case alert.Redirect != "":
		return action{"Connect to that address", func() { server.FollowRedirect(alert.Redirect) }}
	case len(alert.Visit) > 0:
		return action{"Show the address", func() { server.Offer(alert.Visit) }}
	case alert.Kind != client.ErrInvalidArgument && server.SignIn != nil && server.Log.SignIn.State().Shown > 0 && alert.Refused:
		return action{"Show the steps of signing in", func() { w.page().show(paneSignIn) }}
	case alert.Refused && server.HasAnswers():
		return action{"Enter its variables again", server.AskAgain}
	case alert.NeedsSettings:
		return action{"Connection options…", w.showOptions}
	case repeatable && server.State == app.Connected:
		return action{"Run again", alert.Run.Repeat}
	case repeatable:
		return action{"Restart and run again", alert.Run.Repeat}
	case server.State != app.Connected:
		return action{"Connect again", server.Connect}
	}
	return action{}
}

func titled(title string, content fyne.CanvasObject) fyne.CanvasObject {
	return widget.Column(2, widget.NewLabel(widget.Styled(title, widget.Secondary)), content)
}

func evidence(section problem.Section) fyne.CanvasObject {
	return widget.Framed(widget.Excerpt(document.JSON([]byte(section.Text)), widget.Code))
}

// folded shows a section's title, and its text on a click.
func folded(section problem.Section, resized func()) fyne.CanvasObject {
	content := evidence(section)
	content.Hide()
	toggle := widget.NewButton(section.Title, widget.Link, nil).WithHint("▸")
	toggle.OnTapped = func() {
		widget.SetVisible(content, !content.Visible())
		toggle.Hint = map[bool]string{true: "▾", false: "▸"}[content.Visible()]
		resized()
	}
	return widget.Column(2, widget.Row(0, toggle), content)
}
