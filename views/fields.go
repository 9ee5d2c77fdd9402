package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/views/widget"
)

// The bound… controls edit a value in place, for a dialog that reads it when it closes.

func labelled(name, hint string, control fyne.CanvasObject) fyne.CanvasObject {
	title := widget.NewLabel(widget.Styled(name, widget.Style{}), widget.Styled(hint, noteStyle))
	return widget.Column(2, title, control)
}

func boundEntry(value *string, placeholder string) *widget.Entry {
	entry := widget.NewEntry(placeholder, func(text string) { *value = text })
	entry.SetTextSilently(*value)
	return entry
}

// boundLines is a field for a list with one entry on each line.
func (w *window) boundLines(value *string, placeholder string) fyne.CanvasObject {
	lines := w.newEditor(placeholder, widget.Monospace, 3, 3, func(text string) { *value = text })
	lines.setTextSilently(*value)
	return lines.view
}

// boundSecret masks the field before filling it, or Fyne would leave out the button that reveals the text.
func boundSecret(value *string) *widget.Entry {
	entry := widget.NewEntry("", func(text string) { *value = text }).Masked()
	entry.SetTextSilently(*value)
	return entry
}

// boundSelect is a drop-down list. OnChanged may be nil.
func boundSelect[T ~string](value *T, onChanged func(), choices ...T) *widget.Button {
	var button *widget.Button
	choose := func(choice T) {
		*value = choice
		button.Set(string(choice), true)
		if onChanged != nil {
			onChanged()
		}
	}
	button = widget.NewMenuButton(string(*value), widget.Field, func() []*fyne.MenuItem {
		var items []*fyne.MenuItem
		for _, choice := range choices {
			items = append(items, fyne.NewMenuItem(string(choice), func() { choose(choice) }))
		}
		return items
	})
	button.On = true
	return button
}

// boundCheck is a check box. OnChanged may be nil.
func boundCheck(value *bool, onChanged func(), text string) *widget.Button {
	box := widget.NewButton(text, widget.Check, nil)
	box.On = *value
	box.OnTapped = func() {
		*value = !*value
		box.Set(text, *value)
		if onChanged != nil {
			onChanged()
		}
	}
	return box
}

func (w *window) boundFile(path *string) fyne.CanvasObject {
	entry := boundEntry(path, "")
	choose := widget.NewButton("Choose…", widget.Link, func() { w.chooseFile("Choose a file", "", entry.SetText) })
	return widget.Row(4, widget.Grow(entry), choose.Untabbable())
}

func (w *window) focusFirstEntry(within fyne.CanvasObject) {
	widget.Walk(within, func(object fyne.CanvasObject) bool {
		switch object.(type) {
		case *widget.Entry, *widget.Editor:
			w.focus(object.(fyne.Focusable))
			return true
		}
		return false
	})
}
