package views

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/eventlog"
	"mcploupe/app/timeline"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// logPane is the event log, with the selected row's detail beside it.
type logPane struct {
	page *serverPage
	log  *eventlog.View
	view fyne.CanvasObject

	*filterBar
	list  *widget.List
	state eventlog.State
	// selected is the exchange that the user chose, or 0 to show the newest.
	selected int64
	// revealing is set until a row that was asked for has come into view.
	revealing bool
	detail    *detailView
}

func newLogPane(page *serverPage) *logPane {
	l := &logPane{page: page, log: page.server.Log.All, detail: newDetailView(page)}
	l.list = widget.NewList(20, func() int { return l.state.Shown }, l.paint)
	l.list.OnSelect = func(index int) {
		if row, ok := l.log.Row(index); ok {
			l.selected = row.Seq
			l.detail.show(row, timeline.Whole)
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
	l.filterBar = newFilterBar(page.w, l.log, l.list, "method:tools/call status:error slow:>100ms", l.showNewest,
		chip{"Messages", "kind:message"}, chip{"stderr", "kind:stderr"}, chip{"Problems", "status:problem"})
	head := widget.Row(6, widget.NewLabel(widget.Styled("Event log", widget.Strong)).FitText(), widget.Grow(l.bar))
	rows := widget.Column(0, widget.Pad(5, 11, head), widget.Grow(l.list))
	l.view = page.w.split(widget.SplitOptions{Name: "detail", Default: 0.64, MinSizes: [2]float32{440, 290}}, rows, l.detail.view)
	return l
}

func (l *logPane) object() fyne.CanvasObject { return l.view }
func (l *logPane) run()                      {}
func (l *logPane) runs() *app.Runs           { return nil }

// showNewest goes back to following the end, with the newest request's detail.
func (l *logPane) showNewest() {
	l.list.Follow, l.selected, l.state.Version = true, 0, -1
	l.refresh()
}

// reveal selects an exchange, and clears a filter that hides it.
func (l *logPane) reveal(exchange int64) {
	l.page.showLog()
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
	l.list.OnFollow()
	if l.list.Empty = "Nothing has happened yet."; state.Total > 0 {
		l.list.Empty = "No row matches the filter."
	}
	row, index, found := l.log.Locate(cmp.Or(l.selected, state.LastRequest))
	if l.list.Cursor = index; found {
		l.detail.show(row, timeline.Whole)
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
		return widget.Danger
	case row.HasFault || row.Paused || row.Changed:
		return widget.Warning
	case row.Status == eventlog.OK:
		return widget.Success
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
	if row.Status == "" && !row.HasFault && row.Kind != capture.KindStderr && row.Kind != capture.KindMessage || row.Status == eventlog.Cancelled {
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
	p.Spans(middle, figures, widget.Styled(row.Sign(), widget.Code.In(outcomeColor(row))), widget.Styled(row.Summary, summary))
}
