package views

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/internal/human"
	"mcploupe/views/widget"
)

// logPane is the event log, with the selected row's detail beside it.
type logPane struct {
	page *serverPage
	log  *eventlog.Log
	view fyne.CanvasObject

	filter  *widget.Entry
	mistake *widget.Text
	chips   map[string]*widget.Button
	follow  *widget.Button
	list    *widget.List
	state   eventlog.State
	// selected is the exchange that the user chose, or 0 to show the newest.
	selected int64
	// revealing is set until a row that was asked for has come into view.
	revealing bool
	detail    *detailView
}

func newLogPane(page *serverPage) *logPane {
	l := &logPane{page: page, log: page.server.Log, detail: newDetailView(page), chips: map[string]*widget.Button{}, mistake: widget.NewText("", widget.Style{Size: 12})}
	l.list = widget.NewList(20, func() int { return l.state.Shown }, l.paint)
	l.list.OnSelect = func(index int) {
		if row, ok := l.log.Row(index); ok {
			l.selected = row.Seq
			l.detail.show(row)
		}
	}
	l.list.Menu = func(index int) []*fyne.MenuItem {
		row, _ := l.log.Row(index)
		items := []*fyne.MenuItem{fyne.NewMenuItem("Copy the row", func() { widget.Copy(row.String()) })}
		if term := "method:" + row.Method; row.Role != 0 && !strings.Contains(row.Method, " ") {
			items = append(items,
				fyne.NewMenuItem("Show only "+row.Method, func() { l.filter.SetText(term) }),
				fyne.NewMenuItem("Hide "+row.Method, func() { l.filter.SetText(strings.TrimSpace(l.filter.Text + " -" + term)) }))
		}
		return items
	}
	l.follow = widget.NewButton("Follow", widget.Chip, func() {
		if l.list.Follow = false; !l.follow.On {
			l.showNewest()
		}
		l.list.OnFollow()
	})
	l.list.Follow, l.list.OnFollow = true, func() { l.follow.Set("Follow", l.list.Follow) }
	l.filter = widget.NewEntry("Filter: method:tools/call status:error slow:>100ms", l.applyFilter)
	l.filter.OnKey = l.list.StepVertically

	head := widget.Row(6, widget.NewLabel(widget.Say("Event log", widget.Strong)).Rigid(), widget.Grow(l.filter))
	for _, chip := range [][2]string{{"Messages", "kind:message"}, {"stderr", "kind:stderr"}, {"Problems", "status:problem"}} {
		l.chips[chip[1]] = widget.NewButton(chip[0], widget.Chip, func() { l.toggle(chip[1]) })
		head.Add(l.chips[chip[1]])
	}
	head.Add(l.follow)
	rows := widget.Column(0, widget.Pad(5, 11, widget.Column(2, head, l.mistake)), widget.Grow(l.list))
	l.view = page.w.split(widget.Divide{Name: "detail", Default: 0.64, Least: [2]float32{440, 290}}, rows, l.detail.view)
	return l
}

// toggle puts a chip's term into the filter, in place of another chip's, or takes it out.
func (l *logPane) toggle(term string) {
	words := slices.DeleteFunc(strings.Fields(l.filter.Text), func(word string) bool { return l.chips[word] != nil })
	if !l.chips[term].On {
		words = append(words, term)
	}
	l.filter.SetText(strings.Join(words, " "))
}

func (l *logPane) applyFilter(text string) {
	for term, chip := range l.chips {
		chip.Set(chip.Text, slices.Contains(strings.Fields(text), term))
	}
	filter, err := eventlog.ParseFilter(text)
	if err != nil {
		l.mistake.Set(err.Error(), widget.Caution)
		return
	}
	l.mistake.Set("", widget.Caution)
	l.log.SetFilter(filter)
}

func (l *logPane) search() {
	l.page.w.focus(l.filter)
	l.filter.SelectAll()
}

// showNewest goes back to following the end, with the newest request's detail.
func (l *logPane) showNewest() {
	l.list.Follow, l.selected, l.state.Version = true, 0, -1
	l.refresh()
}

// reveal selects an exchange, and clears a filter that hides it.
func (l *logPane) reveal(exchange int64) {
	if _, index, _ := l.log.Locate(exchange); index < 0 {
		l.filter.SetText("")
	}
	l.selected, l.revealing, l.state.Version = exchange, true, -1
	l.refresh()
	l.page.w.focus(l.list)
}

func (l *logPane) refresh() {
	state := l.log.State()
	if state.Version == l.state.Version {
		return
	}
	l.state = state
	l.follow.Set("Follow", l.list.Follow)
	if l.list.Empty = "Nothing has happened yet."; state.Total > 0 {
		l.list.Empty = "No row matches the filter."
	}
	row, index, found := l.log.Locate(cmp.Or(l.selected, state.LastRequest))
	if l.list.Cursor = index; found {
		l.detail.show(row)
	}
	if l.revealing && index >= 0 {
		l.revealing = false
		l.list.ShowRow(index)
	}
	l.list.Refresh()
}

// outcomeColor goes with a row's sign.
func outcomeColor(row eventlog.Row) widget.Color {
	switch {
	case row.Status.IsFailure():
		return widget.Bad
	case row.Flawed:
		return widget.Caution
	case row.Status == eventlog.OK:
		return widget.Good
	}
	return widget.Muted
}

func (l *logPane) paint(p *widget.Painter, index int) {
	row, ok := l.log.Row(index)
	if !ok {
		return
	}
	cell := widget.Code.Width("0")
	title, summary := widget.Code, widget.Code
	if row.Kind != capture.KindMessage {
		title.Color = outcomeColor(row)
	}
	if row.Status == "" && !row.Flawed && row.Kind != capture.KindStderr && row.Kind != capture.KindMessage || row.Status == eventlog.Cancelled {
		summary.Color = widget.Muted
	}
	p.Text(11, p.Width, row.Time.Local().Format(eventlog.TimeLayout), widget.Code.In(widget.Muted))
	p.Text(11+13.5*cell, p.Width, row.Arrow(), title)

	left, right := 11+16*cell, p.Width-14
	figures := right - 8*cell
	if p.Width > 640 { // the size is the first to give way
		if figures -= 9 * cell; row.Size > 0 {
			p.TextRight(right, human.Size(row.Size), widget.Code.In(widget.Muted))
		}
	}
	if row.Duration > 0 {
		p.TextRight(figures+8*cell, human.Duration(row.Duration), widget.Code)
	}
	middle := left + min(44*cell, (figures-left)*0.52)
	if row.Duration == 0 && row.Size == 0 {
		figures = right
	}
	if row.Sign() == "" && row.Summary == "" {
		middle = figures
	}
	p.Text(left, middle-cell, row.Title(), title)
	p.Spans(middle, figures, widget.Say(row.Sign(), widget.Code.In(outcomeColor(row))), widget.Say(row.Summary, summary))
}
