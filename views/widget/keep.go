package widget

import (
	"fyne.io/fyne/v2"

	"mcploupe/internal/base/rawjson"
)

// OnKeep is called for "Keep as variable…" in the menu of any text. Path is the value's jq path, or "" for selected text.
var OnKeep func(value rawjson.Value, path string)

// keepItem keeps the selected text, or else the JSON value of a line.
func (t *Text) keepItem(line int) *fyne.MenuItem {
	doc := t.layout.Doc
	selected := t.SelectedText()
	keep := func() {
		quoted := rawjson.Value(`"` + selected + `"`)
		switch {
		case doc.IsJSON && (selected == "" || selected == doc.Value(line) || selected == string(doc.Raw(line))):
			OnKeep(rawjson.Compact(doc.Raw(line)), doc.Path(line))
		case doc.IsJSON && rawjson.Valid(quoted):
			OnKeep(quoted, "") // part of a string, which is shown with its escapes
		default:
			OnKeep(rawjson.Quote(selected), "")
		}
	}
	return &fyne.MenuItem{Label: "Keep as variable…", Action: keep, Disabled: OnKeep == nil || !doc.IsJSON && selected == ""}
}
