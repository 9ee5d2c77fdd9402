package views

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app"
	"mcploupe/app/target"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

const (
	tabCommand = "Command"
	tabHTTP    = "HTTP"
	tabSignIn  = "Authorization"
)

func (w *window) showOptions() {
	if _, isAddress := target.AsURL(w.bar.line.Text); isAddress {
		w.showOptionsAt(tabHTTP)
	} else {
		w.showOptionsAt(tabCommand)
	}
}

// showOptionsAt edits the options of the current server, or of the one being added.
func (w *window) showOptionsAt(tab string) {
	server, edited := w.app.Current, &w.app.Draft
	if server != nil && server.State == app.Recorded {
		return
	} else if server != nil && server.Local != nil && w.bar.line.Text != "" {
		server = nil // the options are for the one that is being typed
	} else if server != nil {
		edited = &server.Target
	}
	typed := edited.Settings()
	pages, slot, mistake := w.optionPages(&typed), widget.Slot(), widget.NewText("", widget.Style{})
	var dialog *widget.Dialog
	var tabs *widget.Tabs
	tabs = widget.NewTabs(func() {
		w.replace(slot, pages[tabs.Current()])
		w.focusFirstEntry(slot)
	}, tabCommand, tabHTTP, tabSignIn)
	revisions := []string{target.Auto}
	for _, revision := range schema.Revisions() {
		revisions = append(revisions, string(revision))
	}
	body := widget.Column(10, tabs, widget.WithMinSize(0, 250, slot), widget.Separator(), container.NewGridWithColumns(4,
		labelled("Revision", "", choiceOf(&typed.Revision, nil, revisions...)), labelled("Request timeout", "", entryOf(&typed.Timeout, "")),
		labelled("Connect timeout", "", entryOf(&typed.ConnectTimeout, "")), labelled("Retries", "", entryOf(&typed.Retries, ""))),
		mistake)
	apply := widget.NewButton("Apply", widget.Primary, func() {
		next, err := edited.WithSettings(typed)
		if err != nil {
			mistake.Set(human.Sentence(err.Error()), widget.Danger)
			dialog.Refresh()
			return
		}
		w.dismiss(dialog)
		if server == nil {
			*edited = next
			return
		}
		server.Configure(next)
		w.bar.connect()
	})
	if server != nil {
		apply.Text = "Apply and connect"
	}
	foot := widget.Row(widget.Gap, widget.Spacer(), widget.NewButton("Cancel", widget.Plain, w.closing(&dialog, nil)), apply)
	dialog = widget.NewDialog(660, widget.NewLabel(widget.Styled("Connection options", widget.Heading)), body, foot)
	dialog.OnSubmit = apply.OnTapped
	w.open(dialog)
	tabs.Choose(tab)
}

func (w *window) optionPages(typed *target.Settings) map[string]fyne.CanvasObject {
	pair := func(first, second fyne.CanvasObject) fyne.CanvasObject {
		return container.NewGridWithColumns(2, first, second)
	}
	client := &typed.OAuth
	secret := entryOf(&client.Secret, "")
	secret.Password = true
	return map[string]fyne.CanvasObject{
		tabCommand: widget.Column(10,
			labelled("Environment", "KEY=VALUE on each line", entryOf(&typed.Env, "LOG_LEVEL=debug").Mono().Lines(4, 4)),
			labelled("Working folder", "", entryOf(&typed.Dir, "the folder that this app was started in"))),
		tabHTTP: widget.Column(10,
			labelled("Headers", "Name: value on each line", entryOf(&typed.Headers, "Authorization: Bearer …").Mono().Lines(4, 4)),
			pair(labelled("Transport", "http is Streamable HTTP, sse the older one", choiceOf(&typed.Style, nil, target.Auto, string(transport.Streamable), string(transport.SSE))),
				labelled("CA certificate", "PEM", w.fileOf(&typed.CACert))),
			pair(labelled("Client certificate", "PEM", w.fileOf(&typed.ClientCert)), labelled("Its key", "if in another file", w.fileOf(&typed.ClientKey)))),
		tabSignIn: widget.Column(10,
			pair(labelled("Client id", "", entryOf(&client.ID, "registered on the spot")), labelled("Client secret", "", secret)),
			pair(labelled("Scope", "", entryOf(&client.Scope, "what the server asks for")), labelled("Private key", "PEM, in place of a secret", w.fileOf(&client.KeyFile))),
			pair(labelled("Client metadata document", "", entryOf(&client.MetadataURL, "https://…")), labelled("Redirect address", "", entryOf(&client.RedirectURL, "http://127.0.0.1:7392/callback"))),
			checkOf(&client.Machine, nil, "Client credentials: sign in with no browser")),
	}
}
