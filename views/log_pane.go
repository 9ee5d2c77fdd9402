package views

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app/eventlog"
	"mcploupe/app/timeline"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// logPane is the event log, with the selected row's detail beside it.
type logPane struct {
	page *page
	log  *eventlog.View
	view fyne.CanvasObject

	*filterBar
	list  *widget.List
	state eventlog.State
	// stale forces a refresh although the log has not changed.
	stale bool
	// selected is the exchange that the user chose, or 0 to show the newest.
	selected int64
	// revealing is set until a row that was asked for has come into view.
	revealing bool
	detail    *detailView
	// clearedNotice is the way back to the rows that were cleared.
	clearedNotice *notice
}

// sharedLogPane returns the log that is also shown below the other panes.
func sharedLogPane(page *page) pane { return page.log }

func newLogPane(page *page) *logPane {
	l := &logPane{page: page, log: page.entry.Log.All, detail: newDetailView(page), clearedNotice: newNotice()}
	l.list = widget.NewList(20, func() int { return l.state.Shown }, l.paint)
	l.list.OnSelect = l.choose
	l.list.Menu = l.menu
	l.filterBar = newFilterBar(page.w, l.log, l.list, "method:tools/call status:error slow:>100ms", l.showNewest,
		chip{"Messages", "kind:message", "Show only JSON-RPC messages"},
		chip{"stderr", "kind:stderr", "Show only the server's stderr"},
		chip{"Problems", "status:problem", "Show only failures and protocol violations"},
	)
	clearButton := widget.NewButton("Clear", widget.Chip, l.clear).WithTip("Clear the rows from view. The capture keeps them")
	header := widget.Row(6, label("Log", widget.Strong).FitText(), widget.Grow(l.bar), clearButton)
	rows := widget.Column(0, widget.Pad(5, 11, header), l.clearedNotice.view, widget.Grow(l.list))
	l.view = page.w.sideBySide("detail", 0.64, [2]float32{440, 290}, rows, l.detail.view)
	return l
}

func (l *logPane) object() fyne.CanvasObject { return l.view }

// clear takes the rows so far out of view.
func (l *logPane) clear() {
	l.clearUpTo(l.page.entry.Store.Len())
	const text = "Earlier rows are cleared from view, and kept in the capture."
	l.clearedNotice.set(widget.Span{}, text, action{"Show all", l.showAll})
	l.showNewest()
}

func (l *logPane) showAll() {
	l.clearUpTo(0)
	l.clearedNotice.clear()
}

func (l *logPane) choose(index int) {
	if row, ok := l.log.Row(index); ok {
		widget.SetVisible(l.detail.view, true)
		l.selected = row.Seq
		l.detail.show(row, timeline.Whole)
	}
}

func (l *logPane) menu(index int) []*fyne.MenuItem {
	row, _ := l.log.Row(index)
	items := []*fyne.MenuItem{fyne.NewMenuItem("Copy row", func() { widget.Copy(row.String()) })}
	if row.Role == 0 || strings.Contains(row.Method, " ") {
		return items
	}
	term := "method:" + row.Method
	return append(items,
		fyne.NewMenuItem("Show only "+row.Method, func() { l.filter.SetText(term) }),
		fyne.NewMenuItem("Hide "+row.Method, func() { l.filter.SetText(strings.TrimSpace(l.filter.Text + " -" + term)) }),
	)
}

// showNewest follows the end of the log again, with the newest request's detail.
func (l *logPane) showNewest() {
	l.list.Follow = true
	l.selected = 0
	l.stale = true
	l.refresh()
}

// reveal selects an exchange, and clears a filter that hides it.
func (l *logPane) reveal(exchange int64) {
	l.page.showLog()
	if _, index, _ := l.log.Locate(exchange); index < 0 {
		l.filter.SetText("")
		l.showAll()
	}
	l.selected = exchange
	l.revealing = true
	l.stale = true
	l.refresh()
	l.page.w.focus(l.list)
}

func (l *logPane) refresh() {
	state := l.log.State()
	if state.Version == l.state.Version && !l.stale {
		return
	}
	l.state = state
	l.stale = false
	l.list.OnFollow()
	l.list.Empty = "No events yet."
	if state.Total > 0 {
		l.list.Empty = "No rows match the filter."
	}
	if l.cleared > 0 && l.filter.Text == "" {
		l.list.Empty = "No new events."
	}
	row, index, found := l.log.Locate(cmp.Or(l.selected, state.LastRequest))
	widget.SetVisible(l.detail.view, !found || row.Position > l.cleared)
	l.list.Cursor = index
	if found {
		l.detail.show(row, timeline.Whole)
	}
	if l.revealing && index >= 0 {
		l.revealing = false
		l.list.ShowRow(index)
	}
	l.list.Refresh()
}

// outcomeColor is the color of a row's sign.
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

func logRowStyles(row eventlog.Row) (title, summary widget.Style) {
	title, summary = widget.Code, widget.Code
	if row.Kind != capture.KindMessage {
		title.Color = outcomeColor(row)
	}
	routine := row.Status == "" && !row.HasFault && row.Kind != capture.KindStderr && row.Kind != capture.KindMessage
	if routine || row.Status == eventlog.Cancelled {
		summary.Color = widget.Muted
	}
	return title, summary
}

// paint draws the columns: time, direction, title, summary, duration and size.
func (l *logPane) paint(p *widget.Painter, index int) {
	row, ok := l.log.Row(index)
	if !ok {
		return
	}
	char := widget.Code.Width("0")
	muted := widget.Code.In(widget.Muted)
	titleStyle, summaryStyle := logRowStyles(row)
	p.Text(11, p.Width, row.Time.Local().Format(eventlog.TimeLayout), muted)
	p.Text(11+13.5*char, p.Width, row.Arrow(), titleStyle)

	right := p.Width - 14
	durationLeft := right - 8*char
	hasSizeColumn := p.Width > 640
	if hasSizeColumn {
		durationLeft -= 9 * char
	}
	if hasSizeColumn && row.Size > 0 {
		p.TextRight(right, human.Size(row.Size), muted)
	}
	if row.Duration > 0 {
		p.TextRight(durationLeft+8*char, human.Duration(row.Duration), widget.Code)
	}

	// The title and the summary extend over columns that are empty.
	titleLeft := 11 + 16*char
	summaryLeft := titleLeft + min(44*char, (durationLeft-titleLeft)*0.52)
	summaryRight := durationLeft
	if row.Duration == 0 && row.Size == 0 {
		summaryRight = right
	}
	if row.Sign() == "" && row.Summary == "" {
		summaryLeft = summaryRight
	}
	p.Text(titleLeft, summaryLeft-char, row.Title(), titleStyle)
	p.Spans(summaryLeft, summaryRight, sign(row.Sign(), outcomeColor(row)), widget.Styled(row.Summary, summaryStyle))
}
