package views

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app"
	"mcploupe/app/target"
	"mcploupe/core/schema"
	"mcploupe/internal/human"
	"mcploupe/views/widget"
)

// showOptions edits the options of the current server, or of the one being added.
func (w *window) showOptions() {
	server, edited := w.app.Current, &w.app.Draft
	if server != nil && server.State == app.Recorded {
		return
	} else if server != nil && server.Local != nil && w.bar.line.Text != "" {
		server = nil // the options are for the one that is being typed
	} else if server != nil {
		edited = &server.Target
	}
	typed := edited.Settings()
	var dialog *widget.Dialog
	labelled := func(label, hint string, control fyne.CanvasObject) fyne.CanvasObject {
		return widget.Column(2, widget.NewLabel(widget.Say(label, widget.Style{}), widget.Say(hint, widget.Style{Color: widget.Muted, Size: 12})), control)
	}
	entry := func(value *string, placeholder string) *widget.Entry {
		field := widget.NewEntry(placeholder, func(text string) { *value = text })
		field.Put(*value)
		return field
	}

	var revision *widget.Button
	revision = widget.NewMenuButton(typed.Revision, widget.Field, func() (items []*fyne.MenuItem) {
		for _, choice := range append([]schema.Revision{target.Auto}, schema.Revisions()...) {
			items = append(items, fyne.NewMenuItem(string(choice), func() {
				typed.Revision = string(choice)
				revision.Set(typed.Revision, true)
			}))
		}
		return items
	})
	revision.On = true
	env, headers := entry(&typed.Env, "LOG_LEVEL=debug").Mono().Lines(3, 3), entry(&typed.Headers, "Authorization: Bearer …").Mono().Lines(3, 3)
	mistake := widget.NewText("", widget.Style{})
	body := widget.Column(10,
		labelled("Environment", "for a command; KEY=VALUE on each line", env),
		labelled("Working folder", "for a command", entry(&typed.Dir, "the folder that this app was started in")),
		labelled("Headers", "for a URL; Name: value on each line", headers),
		container.NewGridWithColumns(4,
			labelled("Revision", "", revision), labelled("Request timeout", "", entry(&typed.Timeout, "")),
			labelled("Connect timeout", "", entry(&typed.ConnectTimeout, "")), labelled("Retries", "", entry(&typed.Retries, ""))),
		mistake)

	apply := widget.NewButton("Apply", widget.Primary, func() {
		next, err := edited.WithSettings(typed)
		if err != nil {
			mistake.Set(human.Sentence(err.Error()), widget.Bad)
			dialog.Refresh()
			return
		}
		w.dismiss(dialog)
		if *edited = next; server != nil {
			w.bar.connect()
		}
	})
	if server != nil {
		apply.Text = "Apply and connect"
	}
	foot := widget.Row(widget.Gap, widget.Spacer(), widget.NewButton("Cancel", widget.Plain, w.closing(&dialog, nil)), apply)
	dialog = widget.NewDialog(620, widget.NewLabel(widget.Say("Connection options", widget.Heading)), body, foot)
	dialog.OnMain = apply.OnTapped
	w.open(dialog)
	if _, isAddress := target.Address(w.bar.line.Text); isAddress {
		w.focus(headers)
	} else {
		w.focus(env)
	}
}
