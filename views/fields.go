package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/views/widget"
)

// These controls edit a value in place, for a dialog that reads it when it closes.

func labelled(label, hint string, control fyne.CanvasObject) fyne.CanvasObject {
	return widget.Column(2, widget.NewLabel(widget.Styled(label, widget.Style{}), widget.Styled(hint, widget.Style{Color: widget.Muted, Size: 12})), control)
}

func entryOf(value *string, placeholder string) *widget.Entry {
	entry := widget.NewEntry(placeholder, func(text string) { *value = text })
	entry.SetTextSilently(*value)
	return entry
}

func choiceOf(value *string, chosen func(), choices ...string) *widget.Button {
	var button *widget.Button
	button = widget.NewMenuButton(*value, widget.Field, func() (items []*fyne.MenuItem) {
		for _, choice := range choices {
			items = append(items, fyne.NewMenuItem(choice, func() {
				*value = choice
				if button.Set(choice, true); chosen != nil {
					chosen()
				}
			}))
		}
		return items
	})
	button.On = true
	return button
}

func checkOf(value *bool, toggled func(), label string) *widget.Button {
	box := widget.NewButton(label, widget.Check, nil)
	box.On, box.OnTapped = *value, func() {
		*value = !*value
		if box.Set(label, *value); toggled != nil {
			toggled()
		}
	}
	return box
}

func (w *window) fileOf(path *string) fyne.CanvasObject {
	entry := entryOf(path, "")
	return widget.Row(4, widget.Grow(entry), widget.NewButton("Choose…", widget.Link, func() { w.chooseFile("Choose a file", "", entry.SetText) }).Untabbable())
}

func (w *window) focusFirstEntry(within fyne.CanvasObject) {
	widget.Walk(within, func(object fyne.CanvasObject) bool {
		entry, ok := object.(*widget.Entry)
		if ok {
			w.focus(entry)
		}
		return ok
	})
}
