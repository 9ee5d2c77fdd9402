package views

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app/calls"
	"mcploupe/app/request"
	"mcploupe/app/suite"
	"mcploupe/app/ui"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// callDialog edits a saved call. Its bindings and assertions are checked against a result as they are typed.
type callDialog struct {
	w      *window
	dialog *widget.Dialog
	saved  *calls.List
	result *request.Result
	// oldName is "" for a new call.
	oldName string
	path    string
	draft   calls.Draft

	verdict, links, warning *widget.Text
	previewing              ui.Restartable
}

func (w *window) showSaveCall(saved *calls.List, oldName string, call suite.Call, result *request.Result) {
	d := &callDialog{
		w:       w,
		saved:   saved,
		result:  result,
		oldName: oldName,
		path:    saved.File(),
		draft:   calls.DraftOf(call),
		verdict: newNote(),
		links:   newNote(),
		warning: newNote(),
	}
	d.dialog = w.showPrompt(prompt{
		title:    "Save call",
		subtitle: human.Line(call.Subject(), 180),
		width:    920,
		body:     d.body(),
		buttons:  []promptButton{{"Save", d.save}},
	})
	d.preview()
}

func (d *callDialog) body() fyne.CanvasObject {
	draft := &d.draft
	syntax := widget.JSON
	if draft.InputName() == "URI" {
		syntax = widget.Monospace
	}
	input := d.editor(&draft.Input, "{}", syntax, 6)
	with := d.editor(&draft.With, ".id = $order", widget.Monospace, 2)
	expect := d.editor(&draft.Expect, `.content[0].text | contains("ok")`, widget.Monospace, 6)
	bind := d.editor(&draft.Bind, "order = .structuredContent.id", widget.Monospace, 2)
	sent := widget.Column(10,
		labelled(draft.InputName(), "", input),
		labelled("With", "jq that changes the request before it is sent", with),
		d.links,
	)
	checked := widget.Column(10,
		labelled("Assertions", "jq on the result, one per line; all must be true", expect),
		labelled("Bind", "variables for later calls, one per line", bind),
		d.verdict,
	)
	body := widget.Column(10,
		labelled("Name", "", boundEntry(&draft.Name, "")),
		container.NewGridWithColumns(2, sent, widget.Indent(widget.Gap, checked)),
		boundCheck(&draft.Fails, nil, "Expect the call to fail"),
	)
	if d.oldName == "" {
		file := boundEntry(&d.path, "").Mono()
		choose := widget.NewButton("Choose…", widget.Link, func() { d.w.chooseFile("Save call", "mcp-calls.json", file.SetText) })
		const hint = "the call is added to this file; keep it in your project to commit it"
		body.Add(labelled("File", hint, widget.Row(4, widget.Grow(file), choose)))
	}
	body.Add(d.warning)
	return body
}

// editor has a fixed height, so that the two columns stay in line.
func (d *callDialog) editor(text *string, placeholder string, syntax widget.Syntax, rows int) fyne.CanvasObject {
	editor := d.w.newEditor(placeholder, syntax, rows, rows, func(typed string) {
		*text = typed
		d.preview()
	})
	editor.setTextSilently(*text)
	return editor.view
}

func (d *callDialog) preview() {
	d.previewing.Cancel()
	call, err := d.draft.Call()
	if err != nil {
		d.showVerdict(ui.Verdict{Text: human.Sentence(err.Error()), Bad: true})
		return
	}
	d.links.Set(d.saved.DescribeLinks(d.oldName, call), widget.Muted)
	d.warning.Set("", widget.Warning)
	if d.saved.HasSecrets(call) {
		d.warning.Set("An argument looks like a credential. It will be written to the file unmasked.", widget.Warning)
	}
	values := d.w.app.Variables.MaskedValues()
	check := func(ctx context.Context) ui.Verdict { return calls.Preview(ctx, call, values, d.result) }
	ui.Restart(d.w.app.UI, &d.previewing, check, d.showVerdict)
}

func (d *callDialog) showVerdict(verdict ui.Verdict) {
	d.verdict.Set(verdict.Text, verdictColor(verdict))
	d.dialog.Refresh()
}

func (d *callDialog) save() error {
	call, err := d.draft.Call()
	if err != nil {
		return err
	}
	return d.saved.Save(d.path, d.oldName, &call)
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
