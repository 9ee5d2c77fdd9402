package views

import (
	"slices"

	"mcploupe/views/widget"
)

// open shows a dialog on top of any others.
func (w *window) open(dialog *widget.Dialog) {
	if dialog.OnEscape == nil {
		dialog.OnEscape = func() { w.dismiss(dialog) }
	}
	w.dialogs = append(w.dialogs, dialog)
	canvas := w.native.Canvas()
	canvas.Overlays().Add(dialog)
	dialog.Resize(canvas.Size())
	dialog.Refresh()
}

// dismiss closes a dialog, and any that were opened from it.
func (w *window) dismiss(dialog *widget.Dialog) {
	at := slices.Index(w.dialogs, dialog)
	if at < 0 {
		return
	}
	w.dialogs = w.dialogs[:at]
	w.native.Canvas().Overlays().Remove(dialog)
	w.post(w.refresh) // another dialog may be waiting
}

func (w *window) topDialog() *widget.Dialog {
	if len(w.dialogs) == 0 {
		return nil
	}
	return w.dialogs[len(w.dialogs)-1]
}

// unlessDialog wraps an action so that it does nothing while a dialog is open.
func (w *window) unlessDialog(action func()) func() {
	return func() {
		if w.topDialog() == nil {
			action()
		}
	}
}
