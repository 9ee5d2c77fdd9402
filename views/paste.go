package views

import (
	"fmt"

	"mcploupe/app/config"
	"mcploupe/app/imports"
	"mcploupe/app/jump"
	"mcploupe/views/widget"
)

// acceptSnippets makes a field import pasted JSON configuration. The text, which may hold secrets, never enters the field.
func (w *window) acceptSnippets(field *widget.Entry) {
	field.OnPaste = func(text string) bool {
		// In a line that the user is writing, JSON is an argument.
		unedited := w.app.Current != nil && field.Text == w.app.Current.Line()
		replacesLine := unedited || field.SelectedText() == field.Text
		if !replacesLine || !config.IsSnippet(text) {
			return false
		}
		w.importSnippet(text)
		return true
	}
}

// importSnippet adds the server of a snippet, or offers a choice of several. It reports whether the snippet was valid.
func (w *window) importSnippet(text string) bool {
	found, err := imports.FromSnippet(text)
	if err != nil {
		w.app.UI.Report("Could not read the pasted configuration", err)
		return false
	}
	if len(found) == 1 {
		w.app.Import(found[0])
		return true
	}
	all := jump.Choice{
		Name: fmt.Sprintf("Add all %d servers", len(found)),
		Kind: "without connecting",
		Do:   func() { w.app.ImportAll(found) },
	}
	w.showPicker("Choose a server to connect to", append(w.importChoices(found), all))
	return true
}
