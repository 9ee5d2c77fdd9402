package views

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/config"
	"mcploupe/app/document"
	"mcploupe/app/imports"
	"mcploupe/app/jump"
	"mcploupe/app/reload"
	"mcploupe/app/settings"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

func (w *window) showWatch(client *app.Client) {
	reloader := client.Reloader
	folder := cmp.Or(reloader.Folder(), reload.GuessFolder(client.Settings))
	body := widget.Column(widget.Gap, labelled("Folder", "", boundEntry(&folder, "Folder with the server's code").Mono()))
	optedIn := reloader.OptedIn()
	checked := slices.Repeat([]bool{true}, len(optedIn))
	for i, operation := range optedIn {
		body.Add(widget.Row(0, boundCheck(&checked[i], nil, "Always repeat "+human.Line(operation, 60))))
	}
	var buttons []promptButton
	if reloader.Folder() != "" {
		buttons = append(buttons, promptButton{"Stop watching", alwaysSucceeds(func() { reloader.Watch("") })})
	}
	buttons = append(buttons, promptButton{"Watch", func() error {
		if strings.TrimSpace(folder) == "" {
			return errors.New("enter the folder that holds the server's code")
		}
		var kept []string
		for i, operation := range optedIn {
			if checked[i] {
				kept = append(kept, operation)
			}
		}
		reloader.SetOptedIn(kept)
		reloader.Watch(folder)
		return nil
	}})
	w.showPrompt(prompt{
		title: "Restart when the code changes",
		subtitle: "When a file in this folder is saved, the server restarts. " +
			"The last call runs again if its tool is marked read-only or idempotent, or if you opt in.",
		width:   600,
		body:    body,
		buttons: buttons,
	})
}

func (w *window) showRenameServer(server *settings.Server) {
	name := server.Name
	field := boundEntry(&name, "the server's own name")
	w.showPrompt(prompt{
		title:    "Rename server",
		subtitle: "Its settings, secrets, saved calls and captures stay with it.",
		width:    480,
		body:     labelled("Name", "", field),
		buttons:  []promptButton{{"Rename", func() error { return w.app.RenameServer(server, name) }}},
	})
	field.SelectAll()
}

func (w *window) showRemoveServer(server *settings.Server) {
	w.showPrompt(prompt{
		title:   "Remove " + server.Name + "?",
		width:   480,
		body:    paragraph("This deletes the server's settings, arguments and history. Its captures and saved calls are kept."),
		buttons: []promptButton{{"Remove", alwaysSucceeds(func() { w.app.RemoveServer(server) })}},
	})
}

// showingConfig returns the action that shows the current server's configuration.
func (w *window) showingConfig(route app.Route) func() {
	return w.onClient(func(client *app.Client) { w.showConfig(client.Settings, route) })
}

// showConfig shows a server as another client's configuration.
func (w *window) showConfig(server *settings.Server, route app.Route) {
	watching := server.Watch != ""
	folder := cmp.Or(server.Watch, reload.GuessFolder(server))
	var watchRow *fyne.Container
	client := config.Clients()[0]
	viewer := widget.NewViewer(widget.Code)
	var text string
	update := func() {
		canWatch := route == app.ThroughTap && server.Target.Command != ""
		widget.SetVisible(watchRow, canWatch)
		watchFolder := ""
		if canWatch && watching {
			watchFolder = strings.TrimSpace(folder)
		}
		text = w.app.ConfigFor(server, client, route, watchFolder)
		viewer.SetDocument(document.Plain(text))
	}
	folderEntry := widget.NewEntry("Folder with the server's code", func(typed string) {
		folder = typed
		update()
	}).Mono()
	folderEntry.SetTextSilently(folder)
	watchRow = widget.Row(widget.Gap,
		boundCheck(&watching, update, "Restart when the code changes in"),
		widget.Grow(folderEntry),
	)
	update()
	options := widget.Row(widget.Gap,
		widget.WithMinSize(200, 0, boundSelect(&client, update, config.Clients()...)),
		widget.WithMinSize(400, 0, boundSelect(&route, update, app.Direct, app.ThroughTap, app.ThroughDebugger)),
	)
	w.showPrompt(prompt{
		title:    "Copy configuration",
		subtitle: "Paste this into the client's configuration file. Credentials are replaced by variables.",
		body:     widget.Column(widget.Gap, options, watchRow, widget.Framed(widget.WithMinSize(0, 260, viewer.View))),
		buttons:  []promptButton{{"Copy", alwaysSucceeds(func() { widget.Copy(text) })}},
	})
}

func (w *window) importChoices(servers []imports.Found) []jump.Choice {
	var choices []jump.Choice
	for _, found := range servers {
		kind := "import from " + found.Source + ": " + found.Line()
		choices = append(choices, jump.Choice{Name: found.Name, Kind: kind, Do: func() { w.app.Import(found) }})
	}
	return choices
}

// showImport offers the servers that were found, and any other file.
func (w *window) showImport() {
	choices := w.importChoices(w.app.Importable())
	if len(choices) == 0 {
		w.importFile()
		return
	}
	w.showPicker("Import server", append(choices, jump.Choice{Name: "From another file…", Do: w.importFile}))
}

func (w *window) importFile() {
	w.chooseFile("Choose a client's configuration file", "", func(path string) {
		w.app.ReadConfig(path, func(found []imports.Found) { w.showPicker("Import server", w.importChoices(found)) })
	})
}
