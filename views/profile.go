package views

import (
	"cmp"
	"errors"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/change"
	"mcploupe/app/document"
	"mcploupe/app/jump"
	"mcploupe/app/profile"
	"mcploupe/app/settings"
	"mcploupe/app/source"
	"mcploupe/app/target"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// refreshProfile shows a banner for as long as the server has a client profile.
func (p *page) refreshProfile() {
	if p.client == nil || !p.client.Settings.Target.Profile.InUse() {
		p.profile.clear()
		return
	}
	p.profile.set(sign("◆", widget.Warning), "Client profile in use: "+p.client.Settings.Target.Profile.Label(),
		action{"Compare catalogs", func() { p.w.compareWithDefault(p.client) }},
		action{"Use default client", func() { useDefaultClient(p.client) }})
}

func useDefaultClient(client *app.Client) { client.Connection.SetProfile(target.Profile{}) }

func (w *window) compareWithDefault(client *app.Client) {
	name := client.Settings.Target.Profile.Label()
	client.Connection.CompareWithDefault(func(changes []change.Change) {
		if len(changes) == 0 {
			w.app.UI.Announce("No differences: " + name + " gets the same catalog as the default client")
			return
		}
		count := human.Count(len(changes), "difference")
		w.app.UI.Announce("Found " + count)
		w.showChanges("What "+name+" sees", count+" from the catalog that the default client gets.", changes)
	})
}

// connectAsClient takes a profile from an entry's capture.
func (w *window) connectAsClient(entry *app.Entry) {
	if entry.Kind() == source.KindClient {
		const advice = "the only client here is this window. Select a tap or a capture first"
		w.app.UI.Report("Could not take a client profile", errors.New(advice))
		return
	}
	w.app.FindClients(entry, func(clients []*profile.Client) {
		if len(clients) == 1 {
			w.findServerOf(entry, clients[0])
			return
		}
		var choices []jump.Choice
		for _, client := range clients {
			choose := func() { w.findServerOf(entry, client) }
			choices = append(choices, jump.Choice{Name: client.Profile.Label(), Kind: client.Describe(), Do: choose})
		}
		w.showPicker("This capture has several clients. Connect as which?", choices)
	})
}

func (w *window) findServerOf(entry *app.Entry, client *profile.Client) {
	if client.Server == nil {
		w.chooseServerFor(client.Profile)
		return
	}
	connect := func() {
		server := w.app.SavedServerFor(*client.Server)
		if server == nil {
			server = w.app.Saved.FindOrAdd(*client.Server)
		}
		w.connectAs(server, client.Profile)
	}
	if entry.Kind() != source.KindFile {
		connect()
		return
	}
	// Anyone may have written the file.
	w.showPrompt(prompt{
		title:    "Connect as " + client.Profile.Label() + "?",
		subtitle: "This server comes from the capture file. A command runs with your permissions.",
		body:     recordedServer(*client.Server),
		buttons: []promptButton{
			{"Choose another server", alwaysSucceeds(func() { w.post(func() { w.chooseServerFor(client.Profile) }) })},
			{"Connect", alwaysSucceeds(connect)},
		},
	})
}

func recordedServer(server target.Target) fyne.CanvasObject {
	lines := []string{server.Line()}
	missing := "Headers are not taken from a capture. If the server needs any, add them under Options."
	if server.Command != "" {
		lines = append(lines, "", "Working directory: "+cmp.Or(server.Dir, "not recorded"))
		missing = "Variables that the server inherited from its client are not in a capture. Add them under Options."
	}
	for _, pair := range server.Env {
		lines = append(lines, "Environment: "+pair)
	}
	viewer := widget.NewViewer(widget.Code)
	viewer.SetDocument(document.Plain(strings.Join(lines, "\n")))
	note := widget.NewText("You will be asked for each masked value. "+missing, noteStyle)
	return widget.Column(widget.Gap, widget.Framed(widget.WithMinSize(0, 150, viewer.View)), note)
}

// chooseServerFor lets the user say which saved server a profile is for.
func (w *window) chooseServerFor(as target.Profile) {
	var choices []jump.Choice
	for _, server := range w.app.Saved.Servers {
		line := human.Line(server.Target.Masked().Line(), 120)
		choices = append(choices, jump.Choice{Name: server.Name, Kind: line, Do: func() { w.connectAs(server, as) }})
	}
	add := func() {
		w.app.Draft.Profile = as
		w.addServer()
		w.app.UI.Announce("Enter the server's command or URL to connect as " + as.Label())
	}
	choices = append(choices, jump.Choice{Name: "Add a server", Do: add})
	w.showPicker("Connect to which server as "+as.Label()+"?", choices)
}

func (w *window) connectAs(server *settings.Server, as target.Profile) {
	entry := w.app.ConnectAs(server, as)
	if entry != nil {
		server.WhenLoaded(func() { w.compareWithDefault(entry.Client) })
	}
}
