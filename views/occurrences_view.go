package views

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"mcploupe/app/document"
	"mcploupe/app/feed"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// occurrencesView lists what a feed has delivered, above the selected row in full, or else the newest.
type occurrencesView struct {
	w    *window
	view fyne.CanvasObject

	feed    *feed.Feed
	history feed.History
	// selected is nil while the view follows the newest row.
	selected, shown *feed.Row

	summary *widget.Label
	resume  *widget.Button
	list    *widget.List
	note    *widget.Text
	json    *widget.Viewer
	// detail holds json, unless the row is only a sentence.
	detail *fyne.Container
}

func newOccurrencesView(w *window, resume func()) *occurrencesView {
	v := &occurrencesView{
		w:       w,
		summary: widget.NewLabel(),
		resume:  widget.NewButton("Resume", widget.Link, resume).WithTip("Subscribe again from the last cursor"),
		note:    paragraph(""),
		json:    widget.NewViewer(widget.Code),
		detail:  widget.Slot(),
	}
	v.list = widget.NewList(22, func() int { return len(v.history.Rows) }, v.paint)
	v.list.Empty = "No occurrences yet."
	v.list.OnFollow = func() {}
	v.list.OnSelect = func(row int) {
		v.selected = v.history.Rows[row]
		if row == len(v.history.Rows)-1 {
			v.selected = nil
		}
		v.showRow()
	}
	status := widget.Row(widget.Gap, widget.Grow(v.summary), v.resume)
	header := widget.Pad(4, 12, widget.WithMinSize(0, widget.ControlHeight, status))
	below := widget.Column(0, widget.Pad(4, 12, v.note), widget.Grow(v.detail))
	split := widget.SplitOptions{Name: "occurrence", Default: 0.5, Vertical: true, MinSizes: [2]float32{66, 66}}
	v.view = widget.Column(0, header, widget.Separator(), widget.Grow(w.split(split, v.list, below)))
	return v
}

func (v *occurrencesView) show(shown *feed.Feed) {
	if shown != v.feed {
		v.feed = shown
		v.history.Version = -1
		v.list.Follow = true
	}
	widget.SetVisible(v.resume, shown.CanResume())
	if history, changed := shown.HistorySince(v.history.Version); changed {
		v.history = history
		v.showRow()
	}
	state := sign("○", widget.Muted)
	if shown.Running() {
		state = sign("●", widget.Success)
	}
	count := human.Count(v.history.Occurrences, "occurrence")
	if v.history.Dropped > 0 {
		count += fmt.Sprintf(" · the last %d rows are kept", len(v.history.Rows))
	}
	v.summary.Set(state, widget.Styled(count, widget.Secondary))
}

func (v *occurrencesView) showRow() {
	v.list.Cursor = slices.Index(v.history.Rows, v.selected)
	if v.list.Cursor < 0 {
		v.selected = nil
		v.list.Cursor = len(v.history.Rows) - 1
	}
	v.list.Refresh()
	row := new(feed.Row)
	if v.list.Cursor >= 0 {
		row = v.history.Rows[v.list.Cursor]
	}
	if row == v.shown {
		return
	}
	v.shown = row
	if row.Status != "" {
		v.note.Set(row.Status, widget.Muted)
	} else {
		v.note.Set(strings.TrimSpace(human.Cut(row.Warning, 400)+" "+row.Fault), widget.Warning)
	}
	if row.Occurrence == nil {
		v.w.replace(v.detail)
		return
	}
	v.json.SetDocument(document.JSON(row.Occurrence))
	v.w.replace(v.detail, v.json.View)
}

func (v *occurrencesView) paint(p *widget.Painter, index int) {
	row := v.history.Rows[index]
	spans := []widget.Span{widget.Styled(row.At.Format(time.TimeOnly), widget.Code.In(widget.Muted))}
	if row.Warning != "" || row.Fault != "" {
		spans = append(spans, warningSign)
	}
	style := widget.Secondary
	if row.Occurrence != nil {
		style = widget.Code
	}
	p.Spans(12, p.Width-14, append(spans, widget.Styled(row.Text, style))...)
}
