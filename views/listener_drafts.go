package views

import (
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// keptDraft is an edit that had not been applied when the user went to another listener.
type keptDraft struct {
	// name is the listener that it edits, or "" for a new one.
	name string
	// base is the draft from which the edit began.
	base, draft debugger.Draft
}

// keepDraft keeps the form's edit, if it has one, before the form shows something else.
func (e *listenerEditor) keepDraft() {
	e.kept = e.unapplied()
}

// unapplied returns the kept edits, and the form's if it has one.
func (e *listenerEditor) unapplied() []*keptDraft {
	if e.edited() && e.form.draft != e.base {
		return append(slices.Clip(e.kept), &keptDraft{name: e.name, base: e.base, draft: e.form.draft})
	}
	return e.kept
}

// listenersPath returns the file that a page's listeners are saved in, or "".
func listenersPath(page *page) string {
	if live := page.entry.Debugger(); live != nil && live.File != nil {
		return live.File.Path
	}
	return ""
}

// keepDraftsOf keeps a closed page's edits for the next page on the same file, such as that of a restarted tap.
func (w *window) keepDraftsOf(closed *page) {
	if pane := closed.timeline(); pane != nil {
		path := listenersPath(closed)
		w.drafts[path] = append(w.drafts[path], pane.editor.unapplied()...)
	}
}

// quitUnlessDrafts asks first if an edit would be lost.
func (w *window) quitUnlessDrafts() {
	count := 0
	for _, drafts := range w.drafts {
		count += len(drafts)
	}
	for _, page := range w.pages {
		if pane := page.timeline(); pane != nil {
			count += len(pane.editor.unapplied())
		}
	}
	if count == 0 {
		w.quit()
		return
	}
	w.showPrompt(prompt{
		title:   "Quit without applying?",
		width:   480,
		body:    paragraph("Quitting discards " + human.Count(count, "unapplied edit") + " to your listeners."),
		buttons: []promptButton{{"Quit", alwaysSucceeds(w.quit)}},
	})
}

// restoreDraft puts a kept edit back in the form.
func (e *listenerEditor) restoreDraft(kept *keptDraft) {
	e.kept = slices.DeleteFunc(e.kept, func(other *keptDraft) bool { return other == kept })
	e.editing = true
	e.base = kept.base
	e.form.show(kept.draft)
}

// openDraft goes to a kept edit. If its listener has left the file, Apply adds it again.
func (e *listenerEditor) openDraft(kept *keptDraft) {
	listeners := e.page.entry.Listeners()
	if at := debugger.Index(listeners, kept.name); at >= 0 {
		e.show(listeners[at])
	} else {
		e.show(debugger.Listener{})
		e.restoreDraft(kept)
	}
	e.onSelect()
}

// discard drops the form's edit, and shows the listener as the file has it.
func (e *listenerEditor) discard() {
	e.load(e.listener)
	e.preview()
	e.onSelect()
}

func (e *listenerEditor) keptMenu() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, kept := range e.kept {
		items = append(items, fyne.NewMenuItem(human.Line(kept.draft.Name, 60), func() { e.openDraft(kept) }))
	}
	return items
}

// refreshDrafts shows which edits have not been applied, and whether the file has changed under this one.
func (e *listenerEditor) refreshDrafts() {
	e.keptButton.Set(human.Count(len(e.kept), "unapplied edit"), false)
	widget.SetVisible(e.keptRow, len(e.kept) > 0)
	widget.SetVisible(e.discardButton, e.edited())
	conflict := ""
	if e.edited() && e.name != "" && e.base != e.saved {
		conflict = "This listener has changed in the file. Apply overwrites that change, and Discard shows it."
	}
	e.conflict.Set(conflict, widget.Warning)
}
