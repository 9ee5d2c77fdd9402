package views

import (
	"strings"

	"mcploupe/app"
	"mcploupe/app/suite"
	"mcploupe/app/target"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// showSaveCall edits a call and its assertions, which are tried on result as they are typed. OldName is "" for a new one.
func (w *window) showSaveCall(server *app.Server, oldName string, call suite.Call, result *app.Result) {
	path, lines := server.CallsFile(), ""
	for _, assertion := range call.Expect {
		lines += strings.Join(strings.Split(assertion, "\n"), " ") + "\n"
	}
	verdict := widget.NewText("", widget.Style{Size: 12})
	var dialog *widget.Dialog
	try := func() {
		tried := lines
		app.Background(w.app, func() app.Verdict { return app.TryAssertions(target.Entries(tried), result) }, func(outcome app.Verdict) {
			if tried == lines {
				verdict.Set(outcome.Text, verdictColor(outcome))
				dialog.Refresh()
			}
		})
	}
	assertions := newBigEntry(w, `jq over the result, such as .content[0].text | contains("ok")`, func(text string) {
		lines = text
		try()
	}).code(4, 10)
	assertions.put(lines)

	body := widget.Column(10, labelled("Name", "", entryOf(&call.Name, "")),
		labelled("Assertions", "one on each line; all must be true", widget.Column(4, assertions.view, verdict)),
		checkOf(&call.Fails, nil, "The call is meant to fail"))
	if oldName == "" {
		file := entryOf(&path, "").Mono()
		choose := widget.NewButton("Choose…", widget.Link, func() { w.chooseFile("Save the call in", "mcp-calls.json", file.SetText) })
		body.Add(labelled("File", "put it in your project to commit it; a call is added to those that it has", widget.Row(4, widget.Grow(file), choose)))
	}
	if server.HasSecrets(call) {
		body.Add(widget.NewText("An argument looks like a credential. It is written to the file as it is.", widget.Style{Color: widget.Warning}))
	}
	dialog = w.showPrompt(prompt{title: "Save the call", subtitle: human.Line(call.Subject()+" "+string(call.Arguments)+string(call.Params), 180), body: body, decisions: []decision{{"Save", func() error {
		call.Name, call.Expect = strings.TrimSpace(call.Name), target.Entries(lines)
		return server.SaveCall(path, oldName, &call)
	}}}})
	try()
}

func verdictColor(verdict app.Verdict) widget.Color {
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
		w.app.OpenCalls(path, func(server *app.Server) { w.onServer(server, func() { w.page().show(paneCalls) })() })
	})
}
