package views

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app/settings"
	"mcploupe/app/source"
	"mcploupe/app/target"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/views/widget"
)

const (
	tabCommand = "Command"
	tabHTTP    = "HTTP"
	tabSignIn  = "Authorization"
	tabClient  = "Client profile"
)

func (w *window) showOptions() {
	if _, isURL := target.AsURL(w.bar.line.Text); isURL {
		w.showOptionsAt(tabHTTP)
	} else {
		w.showOptionsAt(tabCommand)
	}
}

// showOptionsAt edits the options of the current server, or of the server that is being added.
func (w *window) showOptionsAt(tab string) {
	entry := w.app.Current
	switch {
	case entry == nil, entry.Kind() == source.KindLocal && w.bar.line.Text != "":
		w.editOptions(tab, w.app.Draft, "Apply", func(next target.Target) { w.app.Draft = next })
	case entry.Client != nil:
		w.editServerOptions(tab, entry.Client.Settings)
	}
}

func (w *window) editServerOptions(tab string, server *settings.Server) {
	w.editOptions(tab, server.Target, "Apply and connect", func(next target.Target) {
		server.SetTarget(next)
		w.bar.connect()
	})
}

func (w *window) editOptions(tab string, current target.Target, applyText string, use func(target.Target)) {
	typed := current.Settings()
	clientPage, preview := w.clientOptions(current, &typed)
	pages := map[string]fyne.CanvasObject{
		tabClient:  clientPage,
		tabCommand: w.commandOptions(&typed),
		tabHTTP:    w.httpOptions(&typed),
		tabSignIn:  w.signInOptions(&typed),
	}
	slot := widget.Slot()
	var tabs *widget.Tabs
	tabs = widget.NewTabs(func() {
		w.replace(slot, pages[tabs.Current()])
		w.focusFirstEntry(slot)
		preview()
	}, tabCommand, tabHTTP, tabSignIn, tabClient)
	apply := func() error {
		next, err := current.WithSettings(typed)
		if err == nil {
			use(next)
		}
		return err
	}
	w.showPrompt(prompt{
		title:   "Connection options",
		width:   660,
		body:    widget.Column(10, tabs, widget.WithMinSize(0, 270, slot), widget.Separator(), commonOptions(&typed, preview)),
		buttons: []promptButton{{applyText, apply}},
	})
	tabs.Choose(tab)
}

func commonOptions(typed *target.Settings, onVersion func()) fyne.CanvasObject {
	versions := []string{target.Auto}
	for _, version := range schema.Revisions() {
		versions = append(versions, string(version))
	}
	return container.NewGridWithColumns(4,
		labelled("Protocol version", "", boundSelect(&typed.Revision, onVersion, versions...)),
		labelled("Request timeout", "", boundEntry(&typed.Timeout, "")),
		labelled("Connect timeout", "", boundEntry(&typed.ConnectTimeout, "")),
		labelled("Retries", "", boundEntry(&typed.Retries, "")),
	)
}

func (w *window) commandOptions(typed *target.Settings) fyne.CanvasObject {
	return widget.Column(10,
		labelled("Environment", "one KEY=VALUE per line", w.boundLines(&typed.Env, "LOG_LEVEL=debug")),
		labelled("Working directory", "", boundEntry(&typed.Dir, "where this app was started")),
	)
}

func (w *window) httpOptions(typed *target.Settings) fyne.CanvasObject {
	transports := boundSelect(&typed.Style, nil, target.Auto, string(transport.Streamable), string(transport.SSE))
	return widget.Column(10,
		labelled("Bearer token", "sent in the Authorization header", boundSecret(&typed.BearerToken)),
		labelled("Headers", "one Name: value per line", w.boundLines(&typed.Headers, "X-Team: search")),
		container.NewGridWithColumns(2,
			labelled("Transport", "http is Streamable HTTP; sse is HTTP+SSE", transports),
			labelled("CA certificate", "PEM", w.boundFile(&typed.CACert))),
		container.NewGridWithColumns(2,
			labelled("Client certificate", "PEM", w.boundFile(&typed.ClientCert)),
			labelled("Client key", "if in a separate file", w.boundFile(&typed.ClientKey))),
	)
}

func (w *window) signInOptions(typed *target.Settings) fyne.CanvasObject {
	client := &typed.OAuth
	return w.withProviderOptions(client, widget.Column(10,
		container.NewGridWithColumns(2,
			labelled("Client ID", "", boundEntry(&client.ID, "dynamic registration")),
			labelled("Client secret", "", boundSecret(&client.Secret))),
		container.NewGridWithColumns(2,
			labelled("Scope", "", boundEntry(&client.Scope, "as the server requests")),
			labelled("Private key", "PEM, instead of a secret", w.boundFile(&client.KeyFile))),
		container.NewGridWithColumns(2,
			labelled("Client metadata URL", "", boundEntry(&client.MetadataURL, "https://…")),
			labelled("Redirect URI", "", boundEntry(&client.RedirectURL, "http://127.0.0.1:7392/callback"))),
		boundCheck(&client.Machine, nil, "Client credentials grant: sign in without a browser"),
		boundCheck(&client.DPoP, nil, "DPoP: bind tokens to a key, even if the server does not require it"),
	))
}
