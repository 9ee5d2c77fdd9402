package views

import (
	"slices"

	"mcploupe/app"
	"mcploupe/views/widget"
)

// showJump opens Ctrl+K.
func (w *window) showJump() {
	all := slices.Concat(w.app.Destinations(), w.commands(), w.importDestinations(w.app.Importable()))
	w.showPicker("Go to a tool, resource, prompt, server or command", all)
}

// showPicker lets the user find one of many by typing, and goes to it.
func (w *window) showPicker(placeholder string, all []app.Destination) {
	const pitch, rows = 26, 12
	var dialog *widget.Dialog
	found := all
	list := widget.NewList(pitch, func() int { return len(found) }, func(p *widget.Painter, row int) {
		name := p.Text(widget.Gap, p.Width*0.7, found[row].Name, widget.Style{})
		p.Text(name+10, p.Width-14, found[row].Kind, widget.Small)
	})
	list.Cursor, list.Empty = 0, "Nothing matches."
	choose := func() {
		if len(found) > 0 {
			w.dismiss(dialog)
			w.goTo(found[list.Cursor])
		}
	}
	list.OnTap = func(int, float32) { choose() }
	query := widget.NewEntry(placeholder, func(text string) {
		found = app.Rank(text, all)
		list.ShowRow(0)
	})
	query.OnKey, query.OnEnter = list.StepVertically, choose

	keys := widget.NewLabel(widget.Styled("Up and Down choose, Enter goes, Esc closes.", widget.Small))
	dialog = widget.NewDialog(560, query, widget.WithMinSize(0, pitch*rows, list), keys)
	dialog.Popover, dialog.OnSubmit = true, choose
	w.open(dialog)
	w.focus(query)
}

func (w *window) goTo(destination app.Destination) {
	if destination.Do != nil {
		destination.Do()
		return
	}
	w.onServer(destination.Server, func() {
		if destination.Item != nil {
			w.page().goTo(destination.Item)
		}
	})()
}
