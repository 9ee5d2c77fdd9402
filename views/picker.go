package views

import (
	"slices"

	"mcploupe/app"
	"mcploupe/app/catalog"
	"mcploupe/app/jump"
	"mcploupe/views/widget"
)

// showCommandPalette is Ctrl+K.
func (w *window) showCommandPalette() {
	choices := slices.Concat(
		w.app.ItemChoices(w.showItem),
		w.app.EntryChoices(),
		w.commandChoices(),
		w.breakpointChoices(),
		w.importChoices(w.app.Importable()),
	)
	w.showPicker("Go to a tool, resource, prompt, server or command", choices)
}

// breakpointChoices offers to add or remove the breakpoint at each of the current server's listeners.
func (w *window) breakpointChoices() []jump.Choice {
	entry := w.app.Current
	if entry == nil || entry.Debugger() == nil {
		return nil
	}
	live := entry.Debugger()
	var choices []jump.Choice
	for _, listener := range entry.Listeners() {
		verb := "Add"
		if listener.Breakpoint {
			verb = "Remove"
		}
		toggle := func() { live.SetBreakpoint(listener.Name, !listener.Breakpoint) }
		choices = append(choices, jump.Choice{Name: verb + " breakpoint at " + listener.Name, Kind: "listener", Do: toggle})
	}
	return choices
}

func (w *window) showItem(entry *app.Entry, item *catalog.Item) {
	if page := w.goTo(entry); page != nil {
		page.showItem(item)
	}
}

// showPicker lets the user find one of many choices by typing.
func (w *window) showPicker(placeholder string, choices []jump.Choice) {
	const rowHeight, visibleRows = 26, 12
	var dialog *widget.Dialog
	matches := choices
	list := widget.NewList(rowHeight, func() int { return len(matches) }, func(p *widget.Painter, row int) {
		nameEnd := p.Text(widget.Gap, p.Width*0.7, matches[row].Name, widget.Style{})
		p.Text(nameEnd+10, p.Width-14, matches[row].Kind, widget.Small)
	})
	list.Cursor = 0
	list.Empty = "No matches."
	choose := func() {
		if len(matches) == 0 {
			return
		}
		w.dismiss(dialog)
		matches[list.Cursor].Do()
		w.refresh()
	}
	list.OnTap = func(int, float32) { choose() }
	query := widget.NewEntry(placeholder, func(text string) {
		matches = jump.Rank(text, choices)
		list.ShowRow(0)
	})
	query.OnKey = list.StepVertically
	query.OnEnter = choose

	keys := label("Up and Down to select, Enter to open, Esc to close", widget.Small)
	dialog = widget.NewDialog(560, query, widget.WithMinSize(0, rowHeight*visibleRows, list), keys)
	dialog.Popover = true
	dialog.OnSubmit = choose
	w.open(dialog)
	w.focus(query)
}
