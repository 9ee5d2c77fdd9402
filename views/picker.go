package views

import (
	"slices"

	"mcploupe/app/jump"
	"mcploupe/views/widget"
)

// picker is a dialog that lets the user find one of many choices by typing.
type picker struct {
	w                *window
	dialog           *widget.Dialog
	query            *widget.Entry
	list             *widget.List
	choices, matches []jump.Choice
}

func (w *window) showPicker(placeholder string, choices []jump.Choice) *picker {
	const rowHeight, visibleRows = 26, 12
	p := &picker{w: w, choices: choices, matches: choices}
	p.list = widget.NewList(rowHeight, func() int { return len(p.matches) }, p.paintRow)
	p.list.Cursor = 0
	p.list.Empty = "No matches."
	p.list.OnTap = func(int, float32) { p.choose() }
	p.query = widget.NewEntry(placeholder, func(text string) {
		p.matches = jump.Rank(text, p.choices)
		p.list.ShowRow(0)
	})
	p.query.OnKey = p.list.StepVertically
	p.query.OnEnter = p.choose

	keys := label("Up and Down to select, Enter to open, Esc to close", widget.Small)
	p.dialog = widget.NewDialog(560, p.query, widget.WithMinSize(0, rowHeight*visibleRows, p.list), keys)
	p.dialog.Popover = true
	p.dialog.OnSubmit = p.choose
	w.open(p.dialog)
	w.focus(p.query)
	return p
}

func (p *picker) paintRow(painter *widget.Painter, row int) {
	nameEnd := painter.Text(widget.Gap, painter.Width*0.7, p.matches[row].Name, widget.Style{})
	painter.Text(nameEnd+10, painter.Width-14, p.matches[row].Kind, widget.Small)
}

// setChoices keeps the cursor on the choice that the user has moved it to.
func (p *picker) setChoices(choices []jump.Choice) {
	before := p.matches
	p.choices = choices
	p.matches = jump.Rank(p.query.Text, choices)
	if slices.EqualFunc(before, p.matches, sameChoice) {
		return
	}
	row := 0
	if p.list.Cursor > 0 {
		selected := before[p.list.Cursor]
		row = slices.IndexFunc(p.matches, func(match jump.Choice) bool { return sameChoice(match, selected) })
	}
	p.list.ShowRow(max(row, 0))
}

func sameChoice(a, b jump.Choice) bool { return a.Name == b.Name && a.Kind == b.Kind }

func (p *picker) choose() {
	if len(p.matches) == 0 {
		return
	}
	p.w.dismiss(p.dialog)
	p.matches[p.list.Cursor].Do()
	p.w.refresh()
}
