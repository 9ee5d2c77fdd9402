package views

import (
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/connection"
	"mcploupe/app/document"
	"mcploupe/app/problem"
	"mcploupe/core/client"
	"mcploupe/views/widget"
)

// showProblem opens the error dialog.
func (w *window) showProblem(alert app.Alert) {
	var dialog *widget.Dialog
	// onEntry closes the dialog, and acts on the alert's entry if that is still open.
	onEntry := func(do func()) func() {
		return func() {
			w.dismiss(dialog)
			if page := w.goTo(alert.Entry); page != nil {
				do()
			}
		}
	}

	buttons := []fyne.CanvasObject{copyReportButton(alert.Problem)}
	if alert.Exchange != 0 && alert.Entry != nil {
		reveal := onEntry(func() { w.page().log.reveal(alert.Exchange) })
		buttons = append(buttons, widget.NewButton("Show in log", widget.Plain, reveal))
	}
	closeButton := widget.NewButton("Close", widget.Plain, func() { w.dismiss(dialog) })
	buttons = append(buttons, widget.Spacer(), closeButton)
	defaultButton := closeButton
	if fix := w.suggestedFix(alert); fix.do != nil {
		defaultButton = widget.NewButton(fix.label, widget.Primary, onEntry(fix.do))
		buttons = append(buttons, defaultButton)
	}

	kind := widget.NewLabel(widget.Badge(kindName(alert.Kind), widget.Danger)).FitText()
	widget.SetVisible(kind, alert.Kind != "")
	header := widget.Row(widget.Gap, widget.Grow(widget.NewText(alert.Title, widget.Heading)), kind)
	body := problemBody(alert.Problem, func() { dialog.Refresh() })
	dialog = widget.NewDialog(720, header, body, widget.Row(widget.Gap, buttons...))
	dialog.OnSubmit = defaultButton.OnTapped
	w.open(dialog)
	w.focus(closeButton)
}

func kindName(kind client.Kind) string {
	name := strings.ReplaceAll(string(kind), "_", " ")
	if kind == client.ErrInvalidArgument || kind == client.ErrTimeout {
		return name
	}
	return name + " error"
}

func problemBody(failure *problem.Problem, onResized func()) fyne.CanvasObject {
	body := widget.Column(10, paragraph(failure.Detail), widget.NewText(failure.Reason, widget.Code.In(widget.Danger)))
	// The hint comes first, since long evidence could push it out of sight.
	if failure.Hint != "" {
		body.Add(titled("What to try", paragraph(failure.Hint)))
	}
	for _, section := range failure.Evidence {
		body.Add(titled(section.Title, evidence(section.Text)))
	}
	background := widget.Column(2)
	for _, section := range failure.Background {
		background.Add(collapsed(section, onResized))
	}
	body.Add(background)
	return body
}

func copyReportButton(failure *problem.Problem) *widget.Button {
	button := widget.NewButton("Copy report", widget.Plain, nil).WithTip("Copy the error and its evidence, with credentials masked")
	button.OnTapped = func() {
		widget.Copy(failure.Report())
		button.Set("Copied", false)
	}
	return button
}

// suggestedFix is the button that does what the hint advises. It may be empty.
func (w *window) suggestedFix(alert app.Alert) action {
	if alert.Entry == nil || alert.Entry.Client == nil {
		return action{}
	}
	conn := alert.Entry.Client.Connection
	connected := conn.State == connection.Connected
	repeatable := alert.Run != nil && alert.Run.CanRepeat()
	triedToSignIn := conn.SignIn != nil && alert.Entry.Log.SignIn.State().Shown > 0
	switch {
	case alert.Redirect != "":
		return action{"Follow redirect", func() { conn.FollowRedirect(alert.Redirect) }}
	case len(alert.Visit) > 0:
		return action{"Show URL", func() { conn.Asker.OfferURLs(alert.Visit) }}
	case alert.Refused && triedToSignIn && alert.Kind != client.ErrInvalidArgument:
		return action{"Show sign-in steps", func() { w.page().show(paneSignIn) }}
	case alert.Refused && len(conn.Settings.Variables()) > 0:
		return action{"Edit variables", conn.EditVariables}
	case alert.NeedsSettings:
		return action{"Connection options…", w.showOptions}
	case repeatable && connected:
		return action{"Run again", alert.Run.Repeat}
	case repeatable:
		return action{"Restart and run again", alert.Run.Repeat}
	case !connected:
		return action{"Reconnect", conn.Connect}
	}
	return action{}
}

func evidence(text string) fyne.CanvasObject {
	return widget.Framed(widget.Excerpt(document.JSON([]byte(text)), widget.Code))
}

// collapsed shows a section's title, and its text after a click.
func collapsed(section problem.Section, onResized func()) fyne.CanvasObject {
	content := evidence(section.Text)
	content.Hide()
	toggle := widget.NewButton(section.Title, widget.Link, nil).WithHint(disclosure(false))
	toggle.OnTapped = func() {
		widget.SetVisible(content, !content.Visible())
		toggle.Hint = disclosure(content.Visible())
		onResized()
	}
	return widget.Column(2, widget.Row(0, toggle), content)
}

// disclosure is the triangle beside something that can be expanded.
func disclosure(expanded bool) string {
	if expanded {
		return "▾"
	}
	return "▸"
}
