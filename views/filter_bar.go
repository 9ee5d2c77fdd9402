package views

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app/eventlog"
	"mcploupe/views/widget"
)

// chip is a button that puts a word into the filter.
type chip struct{ label, term string }

// filterBar filters a list of a log's rows, and says whether it follows their end.
type filterBar struct {
	w       *window
	bar     fyne.CanvasObject
	rows    *eventlog.View
	filter  *widget.Entry
	mistake *widget.Text
	chips   map[string]*widget.Button
}

func newFilterBar(w *window, rows *eventlog.View, list *widget.List, example string, showNewest func(), chips ...chip) *filterBar {
	f := &filterBar{w: w, rows: rows, chips: map[string]*widget.Button{}, mistake: widget.NewText("", widget.Style{Size: 12})}
	f.filter = widget.NewEntry("Filter: "+example, f.apply)
	f.filter.OnKey = list.StepVertically
	line := widget.Row(6, widget.Grow(f.filter))
	for _, chip := range chips {
		f.chips[chip.term] = widget.NewButton(chip.label, widget.Chip, func() { f.toggle(chip.term) })
		line.Add(f.chips[chip.term])
	}
	follow := widget.NewButton("Follow", widget.Chip, func() {
		if list.Follow = !list.Follow; list.Follow {
			showNewest()
		}
		list.OnFollow()
	})
	list.Follow, list.OnFollow = true, func() { follow.Set("Follow", list.Follow) }
	line.Add(follow)
	f.bar = widget.Column(2, line, f.mistake)
	return f
}

// toggle puts a chip's term into the filter, in place of another chip's, or takes it out.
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
		f.mistake.Set(err.Error(), widget.Warning)
		return
	}
	f.mistake.Set("", widget.Warning)
	f.rows.SetFilter(filter)
}

func (f *filterBar) search() {
	f.w.focus(f.filter)
	f.filter.SelectAll()
}
