package views

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"mcploupe/app"
	"mcploupe/app/config"
	"mcploupe/app/document"
	"mcploupe/views/widget"
)

func (w *window) showWatch(server *app.Server) {
	folder := cmp.Or(server.Watched(), server.CodeFolder())
	decisions := []decision{{"Watch", func() error {
		if strings.TrimSpace(folder) == "" {
			return errors.New("name the folder that holds the server's code")
		}
		server.Watch(folder)
		return nil
	}}}
	if server.Watched() != "" {
		decisions = slices.Insert(decisions, 0, decision{"Stop watching", func() error {
			server.Watch("")
			return nil
		}})
	}
	w.showPrompt(prompt{
		title: "Restart when the code changes", subtitle: "Each time that code is saved in this folder, the server restarts and the last call runs again.",
		body: labelled("Folder", "", entryOf(&folder, "").Mono()), decisions: decisions, width: 600,
	})
}

func (w *window) showForget(server *app.Server) {
	w.showPrompt(prompt{
		title: "Forget " + server.Name + "?", width: 480,
		body: widget.NewText("Its settings, arguments and history are deleted. Its captures and its file of saved calls stay.", widget.Style{}),
		decisions: []decision{{"Forget it", func() error {
			w.app.Forget(server)
			return nil
		}}},
	})
}

// showExport gives a server as another client's configuration.
func (w *window) showExport(server *app.Server, tapped bool) {
	client, viewer := config.Clients()[0], widget.NewViewer(widget.Code)
	var text string
	show := func() {
		text = server.Export(client, tapped)
		viewer.SetDocument(document.Plain(text))
	}
	show()
	choice := choiceOf(&client, show, config.Clients()...)
	w.showPrompt(prompt{
		title: "Copy as a configuration", subtitle: "Credentials are left out. A variable stands in the place of each.",
		body: widget.Column(widget.Gap, widget.Row(widget.Gap, widget.WithMinSize(200, 0, choice), checkOf(&tapped, show, "Behind a tap, to see that client's traffic here")), widget.Framed(widget.WithMinSize(0, 260, viewer.View))),
		decisions: []decision{{"Copy", func() error {
			widget.Copy(text)
			return nil
		}}},
	})
}

func (w *window) importDestinations(found []app.Found) (destinations []app.Destination) {
	for _, one := range found {
		destinations = append(destinations, app.Destination{Name: one.Name, Kind: "import from " + one.Source + ": " + one.Line(), Do: func() { w.app.Import(one) }})
	}
	return destinations
}

// showImport offers the servers that were found, and any other file.
func (w *window) showImport() {
	if found := w.app.Importable(); len(found) > 0 {
		w.showPicker("Import a server", append(w.importDestinations(found), app.Destination{Name: "From another file…", Do: w.importFile}))
	} else {
		w.importFile()
	}
}

func (w *window) importFile() {
	w.chooseFile("Choose a client's configuration", "", func(path string) {
		w.app.ReadConfig(path, func(found []app.Found) { w.showPicker("Import a server", w.importDestinations(found)) })
	})
}
