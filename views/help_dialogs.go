package views

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"mcploupe/core/schema"
	"mcploupe/internal/core/about"
	"mcploupe/views/widget"
)

func (w *window) showAbout() {
	versions := schema.Revisions()
	oldest, newest := versions[len(versions)-1], versions[0]
	text := fmt.Sprintf("An inspector for Model Context Protocol servers, versions %s to %s. MIT license.", oldest, newest)
	text += "\n\nCaptures and settings are in " + string(w.app.Home)
	w.showPrompt(prompt{title: about.Name + " " + about.Version, width: 460, cancel: "Close", body: paragraph(text)})
}

// shortcutText names a key with Ctrl, or with Cmd on macOS.
func shortcutText(key string) string {
	if fyne.KeyModifierShortcutDefault == fyne.KeyModifierSuper {
		return "Cmd+" + key
	}
	return "Ctrl+" + key
}

func shortcutName(shortcut *desktop.CustomShortcut) string {
	key := string(shortcut.KeyName)
	switch shortcut.KeyName {
	case fyne.KeyReturn:
		key = "Enter"
	case fyne.KeyEscape:
		key = "Esc"
	}
	if shortcut.Modifier == 0 {
		return key
	}
	if shortcut.Modifier&fyne.KeyModifierShift != 0 {
		key = "Shift+" + key
	}
	return shortcutText(key)
}

// helpRow is a key or a filter term, and what it does.
func helpRow(termWidth float32, term, meaning string) fyne.CanvasObject {
	left := widget.WithMinSize(termWidth, 0, label(term, widget.Code))
	return widget.Row(widget.Gap, left, widget.Grow(label(meaning, widget.Style{})))
}

// showShortcuts takes the shortcuts from the main menu, so that the list cannot get out of date.
func (w *window) showShortcuts() {
	const keyWidth = 96
	var rows []fyne.CanvasObject
	for _, menu := range w.shownMenus() {
		for _, item := range menu.Items {
			if shortcut, ok := item.Shortcut.(*desktop.CustomShortcut); ok {
				rows = append(rows, helpRow(keyWidth, shortcutName(shortcut), strings.TrimSuffix(item.Label, "…")))
			}
		}
	}
	rows = append(rows,
		helpRow(keyWidth, "Shift+Enter", "New line in a field"),
		helpRow(keyWidth, shortcutText("Z"), "Undo in a field"),
		helpRow(keyWidth, shortcutText("Y"), "Redo in a field"),
		helpRow(keyWidth, "Enter", "Sort a table by the column"),
		helpRow(keyWidth, "Space", "Open the menu of a table's cell"),
		helpRow(keyWidth, "+, -, 0, 1", "Zoom an image, fit it, or show 100%"),
		helpRow(keyWidth, "Left, Right", "Collapse or expand an exchange"),
		helpRow(keyWidth, "W, S, A, D", "Zoom and pan the timeline"),
		helpRow(keyWidth, "Z, F", "Zoom to the exchange, or fit the rows"),
		helpRow(keyWidth, "Space", "Toggle a listener, or its breakpoint"),
	)
	half := (len(rows) + 1) / 2
	body := container.NewGridWithColumns(2, widget.Column(2, rows[:half]...), widget.Column(2, rows[half:]...))
	w.showPrompt(prompt{title: "Keyboard shortcuts", width: 720, cancel: "Close", body: body})
}

// filterTerms has an example of each part of the filter syntax. A test parses them all.
var filterTerms = []struct{ example, meaning string }{
	{`timeout`, "Text in the row or in any of its bytes, in any letter case"},
	{`"no such file"`, "A phrase"},
	{`method:tools/call`, "The method contains the value"},
	{`tool:echo`, "The tool's name contains the value"},
	{`status:error`, "ok, error, tool-error, timeout, cancelled, pending or problem"},
	{`dir:out`, "to-server (out) or to-client (in)"},
	{`kind:stderr`, "request, notification, message, stderr, noise or another kind of record"},
	{`id:7`, "The JSON-RPC id"},
	{`slow:>100ms`, "Took at least that long, or with < less"},
	{`event:request`, "Dispatched that event"},
	{`listener:shout`, "Reached that listener"},
	{`outcome:changed`, "skipped, unchanged, changed, answered, failed or paused"},
	{`-tool:echo`, "A minus excludes the rows that match"},
	{`status:error,timeout`, "Commas separate alternatives"},
}

func (w *window) showFilterSyntax() {
	body := widget.Column(2)
	for _, term := range filterTerms {
		body.Add(helpRow(170, term.example, term.meaning))
	}
	w.showPrompt(prompt{
		title:    "Filter syntax",
		subtitle: "For the event log and the timeline. A row is shown if it matches every term.",
		cancel:   "Close",
		body:     body,
	})
}
