package views

import (
	"path/filepath"

	"mcploupe/app"
	"mcploupe/app/change"
	"mcploupe/app/jump"
)

func (w *window) openCapture() { w.chooseFile("Open capture", "", w.app.OpenCapture) }

func (w *window) saveCapture() {
	if entry := w.app.Current; entry != nil {
		w.chooseFile("Save capture", "capture.jsonl", func(path string) { w.app.SaveCapture(entry, path) })
	}
}

func (w *window) exportAs(fileName string, export app.Exporter) func() {
	return w.onEntry(func(entry *app.Entry) {
		w.chooseFile("Export capture", fileName, func(path string) { w.app.Export(entry, path, export) })
	})
}

func (w *window) showSendSpans(entry *app.Entry) {
	send := func() { w.app.SendSpans(entry, w.collectorURL) }
	w.showPrompt(prompt{
		title:    "Send to an OpenTelemetry collector",
		subtitle: "Each exchange becomes a span. Credentials are masked.",
		width:    560,
		body:     labelled("Endpoint URL", "OTLP over HTTP", boundEntry(&w.collectorURL, "").Mono()),
		buttons:  []promptButton{{"Send", alwaysSucceeds(send)}},
	})
}

// showDiff compares an entry's capture with one that the user picks.
func (w *window) showDiff(entry *app.Entry) {
	compare := func(path, name string) {
		w.app.DiffCaptures(path, entry, func(report change.Report) {
			title := "Changes from " + name + " to " + entry.Name()
			if len(report.Changes) > 0 {
				w.showChanges(title, report.Scope(), report.Changes)
				return
			}
			w.showPrompt(prompt{title: title, subtitle: report.Scope(), cancel: "Close", body: paragraph(report.WithoutChanges())})
		})
	}
	var choices []jump.Choice
	offered := map[string]bool{entry.Store.Path(): true}
	offer := func(path, name, kind string) {
		if !offered[path] {
			offered[path] = true
			choices = append(choices, jump.Choice{Name: name, Kind: kind, Do: func() { compare(path, name) }})
		}
	}
	for _, other := range w.app.Entries {
		offer(other.Store.Path(), other.Name(), "open now")
	}
	for _, past := range w.app.Archive.Captures {
		if past.Server != "" {
			offer(past.Path, past.Title()+", "+past.When(), "capture")
		}
	}
	browse := func() {
		w.chooseFile("Choose the earlier capture", "", func(path string) { compare(path, filepath.Base(path)) })
	}
	w.showPicker("Compare with an earlier capture", append(choices, jump.Choice{Name: "Another file…", Do: browse}))
}
