package views

import (
	"cmp"

	"fyne.io/fyne/v2"

	"mcploupe/app/editor"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// sourceLink shows a file:line, with a menu to open or copy it. It is hidden while it has none.
type sourceLink struct {
	w      *window
	button *widget.Button
	source string
}

func newSourceLink(w *window) *sourceLink {
	l := &sourceLink{w: w}
	l.button = widget.NewMenuButton("", widget.Link, func() []*fyne.MenuItem {
		return []*fyne.MenuItem{
			fyne.NewMenuItem("Open in editor", func() { w.openSource(l.source) }),
			fyne.NewMenuItem("Copy path and line", func() { widget.Copy(l.source) }),
			fyne.NewMenuItem("Change editor…", func() { w.showEditorCommand(l.source, nil) }),
		}
	})
	l.button.Hide()
	return l
}

func (l *sourceLink) set(source string) {
	if source == l.source {
		return
	}
	l.source = source
	l.button.Set(human.Line(editor.ShortName(source), 40), false)
	l.button.SetTip(human.Line(source, 300))
	widget.SetVisible(l.button, source != "")
}

// openSource asks for the editor's command the first time, and whenever it fails.
func (w *window) openSource(source string) {
	command := w.app.Saved.Layout.Editor
	if command == "" {
		w.showEditorCommand(source, nil)
		return
	}
	if err := editor.Open(command, source); err != nil {
		w.showEditorCommand(source, err)
	}
}

func (w *window) showEditorCommand(source string, failure error) {
	layout := &w.app.Saved.Layout
	command := cmp.Or(layout.Editor, editor.Suggest())
	open := func() error {
		if err := editor.Open(command, source); err != nil {
			return err
		}
		layout.Editor = command
		w.app.Saved.SaveLayout()
		return nil
	}
	w.showPrompt(prompt{
		title:    "Open in editor",
		subtitle: human.Line(source, 300),
		width:    560,
		body:     labelled("Editor command", "with {file} and {line}; it is saved for next time", boundEntry(&command, "").Mono()),
		failure:  failure,
		buttons:  []promptButton{{"Open", open}},
	})
}
