package views

import (
	"slices"

	"mcploupe/app"
	"mcploupe/app/catalog"
	"mcploupe/app/jump"
)

// commandPalette is the picker of Ctrl+K. It follows the servers' lists, which may load while it is open.
type commandPalette struct {
	picker *picker
	// others are the choices that follow the tools, resources and prompts.
	others []jump.Choice
}

func (w *window) showCommandPalette() {
	w.palette = &commandPalette{
		others: slices.Concat(w.app.EntryChoices(), w.commandChoices(), w.breakpointChoices(), w.importChoices(w.app.Importable())),
		picker: w.showPicker("Go to a tool, resource, prompt, server or command", nil),
	}
	w.refreshPalette()
}

func (w *window) refreshPalette() {
	switch {
	case w.palette == nil:
	case slices.Contains(w.dialogs, w.palette.picker.dialog):
		w.palette.picker.setChoices(append(w.app.ItemChoices(w.showItem), w.palette.others...))
	default:
		w.palette = nil
	}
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
