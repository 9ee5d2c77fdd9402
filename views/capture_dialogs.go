package views

import (
	"context"
	"io"
	"path/filepath"

	"mcploupe/app"
	"mcploupe/app/change"
	"mcploupe/core/capture"
	"mcploupe/internal/base/secret"
)

func (w *window) exportAs(name string, format func(context.Context, io.Writer, *capture.Store, secret.Set) error) func() {
	return w.onPage(func(page *serverPage) {
		w.chooseFile("Export the capture", name, func(path string) { w.app.Export(page.server, path, format) })
	})
}

func (w *window) showSendSpans(page *serverPage) {
	w.showPrompt(prompt{
		title: "Send to an OpenTelemetry collector", subtitle: "Each exchange becomes a span. Credentials are masked.", width: 560,
		body: labelled("Address", "OTLP over HTTP", entryOf(&w.collector, "").Mono()),
		decisions: []decision{{"Send", func() error {
			w.app.SendSpans(page.server, w.collector)
			return nil
		}}},
	})
}

// showDiff compares the current capture with one that the user picks.
func (w *window) showDiff(page *serverPage) {
	compare := func(path, name string) {
		w.app.DiffCaptures(path, page.server, func(changes []change.Change) { w.showChanges("From "+name+" to "+page.server.Name, changes) })
	}
	var choices []app.Destination
	listed := map[string]bool{page.server.CapturePath(): true, "": true}
	offer := func(path, name, kind string) {
		if !listed[path] {
			listed[path], choices = true, append(choices, app.Destination{Name: name, Kind: kind, Do: func() { compare(path, name) }})
		}
	}
	for _, server := range w.app.Servers {
		offer(server.CapturePath(), server.Name, "open now")
	}
	for _, past := range w.app.Past {
		offer(past.Path, past.Name+", "+past.When, "capture")
	}
	w.showPicker("Compare with an earlier capture", append(choices, app.Destination{Name: "Another file…", Do: func() {
		w.chooseFile("Choose the earlier capture", "", func(path string) { compare(path, filepath.Base(path)) })
	}}))
}
