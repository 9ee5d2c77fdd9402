package views

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app/eventlog"
	"mcploupe/views/widget"
)

// chip is a button that adds a term to the filter.
type chip struct{ label, term, tip string }

// filterBar filters a list of the log's rows, and says whether the list follows new rows.
type filterBar struct {
	w         *window
	bar       fyne.CanvasObject
	rows      *eventlog.View
	filter    *widget.Entry
	errorText *widget.Text
	// valid is the last filter that could be parsed.
	valid eventlog.Filter
	// cleared is the position in the capture up to which rows are out of view.
	cleared int64
	// chips are by term.
	chips map[string]*widget.Button
}

func newFilterBar(w *window, rows *eventlog.View, list *widget.List, example string, showNewest func(), chips ...chip) *filterBar {
	f := &filterBar{w: w, rows: rows, chips: map[string]*widget.Button{}, errorText: newNote()}
	f.filter = widget.NewEntry("Filter: "+example, f.apply)
	f.filter.OnKey = list.StepVertically
	help := widget.NewButton("", widget.Link, w.showFilterSyntax).WithHint("?").WithTip("Filter syntax").Untabbable()
	line := widget.Row(6, widget.Grow(f.filter), help)
	for _, chip := range chips {
		button := widget.NewButton(chip.label, widget.Chip, func() { f.toggle(chip.term) }).WithTip(chip.tip)
		f.chips[chip.term] = button
		line.Add(button)
	}

	follow := widget.NewButton("Follow", widget.Chip, func() {
		list.Follow = !list.Follow
		if list.Follow {
			showNewest()
		}
		list.OnFollow()
	}).WithTip("Scroll to new rows as they arrive")
	list.Follow = true
	list.OnFollow = func() { follow.Set("Follow", list.Follow) }
	line.Add(follow)
	f.bar = widget.Column(2, line, f.errorText)
	return f
}

// toggle adds a chip's term to the filter in place of any other chip's, or removes it.
func (f *filterBar) toggle(term string) {
	words := slices.DeleteFunc(strings.Fields(f.filter.Text), func(word string) bool { return f.chips[word] != nil })
	if !f.chips[term].On {
		words = append(words, term)
	}
	f.filter.SetText(strings.Join(words, " "))
}

func (f *filterBar) apply(text string) {
	for term, chip := range f.chips {
		chip.Set(chip.Text, slices.Contains(strings.Fields(text), term))
	}
	filter, err := eventlog.ParseFilter(text)
	if err != nil {
		f.errorText.Set(err.Error(), widget.Warning)
		return
	}
	f.errorText.Set("", widget.Warning)
	f.valid = filter
	f.clearUpTo(f.cleared)
}

func (f *filterBar) clearUpTo(position int64) {
	f.cleared = position
	f.rows.SetFilter(f.valid.After(position))
}

func (f *filterBar) search() {
	f.w.focus(f.filter)
	f.filter.SelectAll()
}
