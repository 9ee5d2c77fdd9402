package views

import (
	"mcploupe/app/stats"
	"mcploupe/views/widget"
)

// timelineSummary has the counts and times of the rows that pass the timeline's filter.
type timelineSummary struct {
	list    *widget.List
	lines   []stats.Line
	counted *derived[[]stats.Line]
}

func newTimelineSummary(page *page, showListener func(name string)) *timelineSummary {
	s := new(timelineSummary)
	s.list = widget.NewList(22, func() int { return len(s.lines) }, s.paint)
	s.list.Empty = "Counting…"
	s.list.Unselectable = func(row int) bool { return s.lines[row].Heading }
	s.list.OnSelect = func(row int) { showListener(s.lines[row].Listener) }
	count := func() []stats.Line {
		var collector stats.Collector
		page.entry.Log.Exchanges.EachShown(collector.Add)
		return collector.Stats().Lines()
	}
	s.counted = &derived[[]stats.Line]{ui: page.w.app.UI, compute: count, done: func(lines []stats.Line) {
		s.lines = lines
		s.list.Empty = "No requests."
		s.list.Refresh()
	}}
	return s
}

func (s *timelineSummary) paint(p *widget.Painter, row int) {
	line := s.lines[row]
	style := widget.Code
	if line.Failed {
		style = style.In(widget.Danger)
	}
	if line.Heading {
		style = style.In(widget.Muted)
		p.Fill(widget.Chrome)
	}
	pitch := 9.5 * style.Width("0")
	x := p.Width - 14 - pitch*float32(len(line.Figures))
	p.Text(11, x, line.Title, style)
	for _, figure := range line.Figures {
		x += pitch
		p.TextRight(x, figure, style)
	}
}
