package views

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app"
	"mcploupe/app/form"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

const (
	// maxFields is how many fields of one object get a control. The JSON view has them all.
	maxFields = 100
	// maxMenuChoices is where a menu gives way to a list that can be searched.
	maxMenuChoices = 15
)

func (v *formView) children(parent *form.Field) (objects []fyne.CanvasObject) {
	if parent.Variants() != nil {
		objects = append(objects, v.variants(parent))
	}
	for index, child := range parent.Children[:min(len(parent.Children), maxFields)] {
		objects = append(objects, v.field(parent, child, index))
	}
	if extra := len(parent.Children) - maxFields; extra > 0 {
		objects = append(objects, widget.NewLabel(widget.Styled(human.Count(extra, "more field")+" can be set as JSON.", widget.Secondary)))
	}
	switch {
	case parent.Kind == form.Array || parent.Kind == form.Map:
		add := widget.NewButton(map[form.Kind]string{form.Array: "+ Add an item", form.Map: "+ Add an entry"}[parent.Kind], widget.Link, func() {
			var added *form.Field
			v.change(func() { added = parent.Add() })
			v.w.focus(v.controls[added])
		})
		v.register(parent, add)
		objects = append(objects, widget.Row(0, add))
	case parent.Children == nil && parent != v.form.Root:
		open := widget.NewButton("+ Fill in", widget.Link, func() {
			v.change(parent.Open)
			v.w.focus(v.controls[parent])
		})
		v.register(parent, open)
		objects = append(objects, widget.Row(0, open))
	}
	return objects
}

// variants chooses among the shapes that an object may have.
func (v *formView) variants(field *form.Field) fyne.CanvasObject {
	labels := append([]string{"Any of its shapes"}, field.Variants()...)
	button := widget.NewButton(human.Line(labels[field.Variant()+1], 200), widget.Field, nil).WithHint("▾")
	button.On, button.OnTapped = field.Variant() >= 0, func() {
		var choices []app.Destination
		for i, label := range labels {
			choices = append(choices, app.Destination{Name: human.Line(label, 120), Do: func() { v.change(func() { field.PickVariant(i - 1) }) }})
		}
		v.offer(button, choices)
	}
	v.register(field, button)
	return button
}

func (v *formView) field(parent, field *form.Field, index int) fyne.CanvasObject {
	name := field.Name
	if v.byTitle {
		name = cmp.Or(field.Title(), name)
	}
	spans := []widget.Span{widget.Styled(human.Line(name, 200), widget.Style{})}
	if parent.Kind == form.Array {
		spans[0].Text = fmt.Sprintf("[%d]", index)
	}
	if field.Required {
		spans = append(spans, widget.Styled("*", widget.Style{Color: widget.Danger}))
	}
	var label fyne.CanvasObject = widget.NewLabel(append(spans, widget.Styled(field.Hint(), widget.Style{Color: widget.Muted, Size: 12}))...)
	if parent.Kind == form.Map {
		key := widget.NewEntry("key", func(text string) { v.change(func() { field.Rename(text) }) })
		key.SetTextSilently(human.Cut(field.Name, widget.MaxEntryBytes))
		v.register(field, key)
		label = key
	}
	head := widget.Row(4, widget.Grow(label))
	if parent.Kind != form.Object {
		head.Add(widget.NewButton("Remove", widget.Link, func() { v.change(field.Remove) }))
	}
	head.Add(widget.NewMenuButton("", widget.Link, func() []*fyne.MenuItem { return v.fieldMenu(field) }).WithHint("⋯").Untabbable())
	description := widget.NewText(human.Cut(strings.TrimSpace(field.Description()), 1<<10), widget.Style{Color: widget.Muted, Size: 12})
	return widget.Column(2, head, v.control(field), v.problemText(field), description)
}

func (v *formView) fieldMenu(field *form.Field) []*fyne.MenuItem {
	set := func(label string, value rawjson.Value) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() { v.change(func() { field.Set(value) }) })
	}
	items := []*fyne.MenuItem{set("Do not send", nil), set("Send null", rawjson.Value("null"))}
	if empty := field.Empty(); empty != nil {
		items = append(items, set("Send "+string(empty), empty))
	}
	if value := field.Default(); value != nil {
		items = append(items, set("Send the default", value))
	}
	if field.Kind != form.JSON {
		items = append(items, fyne.NewMenuItem("Edit as JSON", func() { v.change(field.EditAsJSON) }))
	}
	if field.Kind == form.JSON || field.Kind == form.Text {
		items = append(items, fyne.NewMenuItem("Load from a file…", func() {
			v.w.loadText(func(text string) {
				v.layout = -1 // the control must be filled anew
				v.change(func() { field.SetText(text) })
			})
		}))
	}
	return items
}

func (v *formView) control(field *form.Field) fyne.CanvasObject {
	switch field.Kind {
	case form.OneOf:
		return v.oneOf(field)
	case form.ManyOf:
		return v.manyOf(field)
	case form.Object, form.Map, form.Array:
		rail := widget.NewCanvas(fyne.Size{}, func(p *widget.Painter) { p.Box(widget.Box{X: 2, Width: 1, Height: p.Height, Fill: widget.Border}) })
		inside := widget.Column(widget.Gap, v.children(field)...)
		if len(field.Children) > 0 {
			v.register(field, v.controls[field.Children[0]])
		}
		return container.NewStack(rail, widget.Indent(14, inside))
	}
	var editor *bigEntry
	suggest := func() {}
	editor = newBigEntry(v.w, field.Placeholder(), func(text string) {
		v.change(func() { field.SetText(text) })
		suggest()
		if text == "" {
			editor.entry.SetPlaceHolder(field.Placeholder())
		}
	})
	if editor.entry.OnEnter = v.submit; field.Kind == form.JSON {
		editor.code(2, 12).entry.OnEnter = nil
	}
	if field.Secret() {
		editor.entry.MultiLine, editor.entry.Password = false, true
	}
	editor.put(field.Text())
	v.register(field, editor.entry)
	if v.complete == nil {
		return editor.view
	}
	offers := newSuggestions(v, field, editor)
	suggest = offers.ask
	return widget.Column(4, editor.view, offers.view)
}

func (v *formView) oneOf(field *form.Field) fyne.CanvasObject {
	button := widget.NewButton("", widget.Field, nil).WithHint("▾")
	picked := -1
	refresh := func() {
		picked = -1
		button.Set(field.Placeholder(), false)
		for i, choice := range field.Choices {
			if field.Picked(i) {
				picked = i
				button.Set(human.Line(choice.Label, 200), true)
			}
		}
	}
	pick := func(choice int) {
		v.change(func() { field.Pick(choice) })
		refresh()
	}
	button.OnStep = func(step int) { pick(min(max(picked+step, -1), len(field.Choices)-1)) }
	button.OnTapped = func() {
		choices := []app.Destination{{Name: "(not sent)", Do: func() { pick(-1) }}}
		for i, choice := range field.Choices {
			choices = append(choices, app.Destination{Name: human.Line(choice.Label, 120), Do: func() { pick(i) }})
		}
		v.offer(button, choices)
	}
	refresh()
	v.register(field, button)
	return button
}

func (v *formView) offer(under fyne.CanvasObject, choices []app.Destination) {
	if len(choices) > maxMenuChoices {
		v.w.showPicker("Search the choices", choices)
		return
	}
	items := make([]*fyne.MenuItem, len(choices))
	for i, choice := range choices {
		items[i] = fyne.NewMenuItem(choice.Name, choice.Do)
	}
	widget.ShowMenuUnder(under, items...)
}

func (v *formView) manyOf(field *form.Field) fyne.CanvasObject {
	column := widget.Column(0)
	for i, choice := range field.Choices[:min(len(field.Choices), maxFields)] {
		box := widget.NewButton(human.Line(choice.Label, 200), widget.Check, nil)
		box.On = field.Picked(i)
		box.OnTapped = func() {
			v.change(func() { field.Pick(i) })
			box.Set(box.Text, field.Picked(i))
		}
		v.register(field, box)
		column.Add(box)
	}
	return column
}
