package views

import (
	"strings"

	"mcploupe/app/calls"
	"mcploupe/app/request"
	"mcploupe/app/suite"
	"mcploupe/app/target"
	"mcploupe/app/ui"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// showSaveCall edits a call and its assertions, which are checked against result as they are typed.
// OldName is "" for a new call.
func (w *window) showSaveCall(saved *calls.List, oldName string, call suite.Call, result *request.Result) {
	path := saved.File()
	var lines string
	for _, assertion := range call.Expect {
		lines += strings.ReplaceAll(assertion, "\n", " ") + "\n"
	}

	var dialog *widget.Dialog
	verdictText := newNote()
	preview := func() {
		checked := lines
		check := func() ui.Verdict { return calls.Preview(target.Entries(checked), result) }
		ui.Background(w.app.UI, check, func(verdict ui.Verdict) {
			if checked == lines {
				verdictText.Set(verdict.Text, verdictColor(verdict))
				dialog.Refresh()
			}
		})
	}
	assertions := w.newEditor(`jq on the result, such as .content[0].text | contains("ok")`, widget.Monospace, 4, 10, func(text string) {
		lines = text
		preview()
	})
	assertions.setTextSilently(lines)

	body := widget.Column(10,
		labelled("Name", "", boundEntry(&call.Name, "")),
		labelled("Assertions", "one per line; all must be true", widget.Column(4, assertions.view, verdictText)),
		boundCheck(&call.Fails, nil, "Expect the call to fail"),
	)
	if oldName == "" {
		file := boundEntry(&path, "").Mono()
		choose := widget.NewButton("Choose…", widget.Link, func() { w.chooseFile("Save call", "mcp-calls.json", file.SetText) })
		const hint = "the call is added to this file; keep it in your project to commit it"
		body.Add(labelled("File", hint, widget.Row(4, widget.Grow(file), choose)))
	}
	if saved.HasSecrets(call) {
		const warning = "An argument looks like a credential. It will be written to the file unmasked."
		body.Add(widget.NewText(warning, widget.Style{Color: widget.Warning}))
	}

	save := func() error {
		call.Name = strings.TrimSpace(call.Name)
		call.Expect = target.Entries(lines)
		return saved.Save(path, oldName, &call)
	}
	dialog = w.showPrompt(prompt{
		title:    "Save call",
		subtitle: human.Line(call.Subject()+" "+string(call.Arguments)+string(call.Params), 180),
		body:     body,
		buttons:  []promptButton{{"Save", save}},
	})
	preview()
}

func verdictColor(verdict ui.Verdict) widget.Color {
	switch {
	case verdict.Good:
		return widget.Success
	case verdict.Bad:
		return widget.Danger
	}
	return widget.Muted
}

func (w *window) openCalls() {
	w.chooseFile("Open saved calls", "", func(path string) {
		if page := w.goTo(w.app.OpenCalls(path)); page != nil {
			page.show(paneCalls)
		}
	})
}
