package views

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app/form"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

// maxFields is how many fields or choices of one parent get a control, and maxControls how many of a whole form.
// The JSON tab has them all.
const (
	maxFields   = 100
	maxControls = 300
)

// reserve returns how many of count fields or choices get a control.
func (v *formView) reserve(count int) int {
	shown := min(count, maxFields, maxControls-v.reserved)
	v.reserved += shown
	return shown
}

func moreInJSON(count int, noun string) fyne.CanvasObject {
	return label(human.Count(count, "more "+noun)+" can be set in the JSON tab.", widget.Secondary)
}

// children returns the controls inside an object, a map or an array.
func (v *formView) children(parent *form.Field) []fyne.CanvasObject {
	var objects []fyne.CanvasObject
	if parent.Variants() != nil {
		objects = append(objects, v.variantSelect(parent))
	}
	shown := v.reserve(len(parent.Children))
	for index, child := range parent.Children[:shown] {
		objects = append(objects, v.field(parent, child, index))
	}
	if extra := len(parent.Children) - shown; extra > 0 {
		objects = append(objects, moreInJSON(extra, "field"))
	}
	if add := v.addButton(parent); add != nil {
		v.register(parent, add)
		objects = append(objects, widget.Row(0, add))
	}
	return objects
}

// addButton adds an item or an entry, or opens a nested object. It returns nil if there is nothing to add.
func (v *formView) addButton(parent *form.Field) *widget.Button {
	addChild := func() {
		var added *form.Field
		v.change(func() { added = parent.Add() })
		v.w.focus(v.controls[added])
	}
	open := func() {
		v.change(parent.Open)
		v.w.focus(v.controls[parent])
	}
	switch {
	case parent.Kind == form.Array:
		return widget.NewButton("+ Add item", widget.Link, addChild)
	case parent.Kind == form.Map:
		return widget.NewButton("+ Add entry", widget.Link, addChild)
	case parent.Children == nil && parent != v.form.Root:
		return widget.NewButton("+ Add fields", widget.Link, open)
	}
	return nil
}

func (v *formView) field(parent, field *form.Field, index int) fyne.CanvasObject {
	header := widget.Row(4, widget.Grow(v.fieldName(parent, field, index)))
	if parent.Kind != form.Object {
		header.Add(widget.NewButton("Remove", widget.Link, func() { v.change(field.Remove) }))
	}
	menu := widget.NewMenuButton("", widget.Link, func() []*fyne.MenuItem { return v.fieldMenu(field) })
	header.Add(menu.WithHint("⋯").WithTip("Omit the field, send null, or edit it as JSON").Untabbable())
	description := widget.NewText(human.Cut(strings.TrimSpace(field.Description()), 1<<10), noteStyle)
	return widget.Column(2, header, v.control(field), v.problemText(field), description)
}

// fieldName is a label, or for an entry of a map a text field for its key.
func (v *formView) fieldName(parent, field *form.Field, index int) fyne.CanvasObject {
	if parent.Kind == form.Map {
		key := widget.NewEntry("key", func(text string) {
			v.change(func() { field.Rename(text) })
		})
		key.SetTextSilently(human.Cut(field.Name, widget.MaxEntryBytes))
		v.register(field, key)
		return key
	}
	name := field.Name
	if parent.Kind == form.Array {
		name = fmt.Sprintf("[%d]", index)
	} else if v.useTitles {
		name = cmp.Or(field.Title(), name)
	}
	spans := []widget.Span{widget.Styled(human.Line(name, 200), widget.Style{})}
	if field.Required {
		spans = append(spans, widget.Styled("*", widget.Style{Color: widget.Danger}))
	}
	spans = append(spans, widget.Styled(field.Hint(), noteStyle))
	return widget.NewLabel(spans...)
}

func (v *formView) fieldMenu(field *form.Field) []*fyne.MenuItem {
	setTo := func(text string, value rawjson.Value) *fyne.MenuItem {
		return fyne.NewMenuItem(text, func() {
			v.change(func() { field.Set(value) })
		})
	}
	items := []*fyne.MenuItem{setTo("Omit", nil), setTo("Send null", rawjson.Value("null"))}
	if empty := field.Empty(); empty != nil {
		items = append(items, setTo("Send "+string(empty), empty))
	}
	if value := field.Default(); value != nil {
		items = append(items, setTo("Send the default", value))
	}
	if field.Kind != form.JSON {
		items = append(items, fyne.NewMenuItem("Edit as JSON", func() { v.change(field.EditAsJSON) }))
	}
	if field.Kind == form.JSON || field.Kind == form.Text {
		items = append(items, fyne.NewMenuItem("Load from file…", func() { v.loadInto(field) }))
	}
	return append(items, v.variableItems(field)...)
}

func (v *formView) loadInto(field *form.Field) {
	v.w.loadText(func(text string) {
		v.layout = -1 // rebuild the controls, so that the field shows the new text
		v.change(func() { field.SetText(text) })
	})
}

func (v *formView) control(field *form.Field) fyne.CanvasObject {
	switch field.Kind {
	case form.OneOf:
		return v.singleSelect(field)
	case form.ManyOf:
		return v.multiSelect(field)
	case form.Object, form.Map, form.Array:
		return v.nested(field)
	}
	if field.Secret() {
		return v.secretField(field)
	}
	return v.textField(field)
}

// nested indents a field's children, with a line down their left side.
func (v *formView) nested(field *form.Field) fyne.CanvasObject {
	guide := widget.NewCanvas(fyne.Size{}, func(p *widget.Painter) {
		p.Box(widget.Box{X: 2, Width: 1, Height: p.Height, Fill: widget.Border})
	})
	inside := widget.Column(widget.Gap, v.children(field)...)
	if len(field.Children) > 0 && v.controls[field.Children[0]] != nil {
		v.register(field, v.controls[field.Children[0]])
	}
	return container.NewStack(guide, widget.Indent(14, inside))
}

// secretField hides what is typed.
func (v *formView) secretField(field *form.Field) fyne.CanvasObject {
	entry := widget.NewEntry(field.Placeholder(), func(text string) {
		v.change(func() { field.SetText(text) })
	})
	entry.Masked()
	entry.OnEnter = v.onSubmit
	if text := field.Text(); len(text) <= widget.MaxEntryBytes && !strings.Contains(text, "\n") {
		entry.SetTextSilently(text)
	} else {
		// The field could show only a part, and an edit of that would lose the rest.
		entry.SetPlaceHolder(human.Size(int64(len(text))) + " is sent; type to replace it")
	}
	v.register(field, entry)
	return entry
}

func (v *formView) textField(field *form.Field) fyne.CanvasObject {
	var input *textEditor
	var completions *suggestions
	changed := func(text string) {
		v.change(func() { field.SetText(text) })
		if completions != nil {
			completions.request()
		}
		input.SetPlaceholder(field.Placeholder())
	}
	if field.Kind == form.JSON {
		input = v.w.newJSONEditor(field.Placeholder(), 2, 12, changed)
		input.check = form.CheckFieldJSON
	} else {
		input = v.w.newEditor(field.Placeholder(), widget.Prose, 1, 10, changed)
		input.OnEnter = v.onSubmit
	}
	input.setTextSilently(field.Text())
	v.editors[field] = input
	v.register(field, input.Editor)
	if v.complete == nil {
		return input.view
	}
	completions = newSuggestions(v, field, input)
	return widget.Column(4, input.view, completions.view)
}
