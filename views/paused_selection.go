package views

import (
	"slices"

	"mcploupe/app/debugger"
	"mcploupe/app/eventlog"
	"mcploupe/app/timeline"
	"mcploupe/core/capture"
)

// pausedSelection says which of a page's paused messages the debugger's buttons act on.
type pausedSelection struct {
	// current is nil while nothing is paused.
	current *debugger.Paused
	// seen are the messages that were paused at the last update.
	seen []*debugger.Paused
	// resumed is the exchange that last left a pause while it was current. A step pauses it again.
	resumed int64
}

// update takes in the messages that are paused now. It reports whether another has become current.
func (s *pausedSelection) update(all []*debugger.Paused) bool {
	before := s.current
	if s.current != nil && !s.current.Waiting() {
		s.resumed = s.current.Exchange
		s.current = nil
	}
	for _, paused := range all {
		steppedHere := paused.Exchange == s.resumed && !slices.Contains(s.seen, paused)
		if s.current == nil || steppedHere {
			s.current = paused
		}
	}
	s.seen = slices.Clone(all)
	return s.current != nil && s.current != before
}

// followPauses brings a message into view when it pauses, unless the user is busy with another.
func (p *page) followPauses() {
	if p.paused.update(p.entry.Paused()) {
		p.showCurrentPaused()
	}
	if timeline := p.timeline(); timeline != nil {
		timeline.showPausedMessage()
	}
}

func (p *page) showCurrentPaused() {
	if p.tabs.Current() != paneTimeline {
		p.show(paneTimeline)
	}
	p.pane() // builds the timeline on a page's first refresh
	if timeline := p.timeline(); timeline != nil {
		timeline.refresh() // a pane that was out of view has not read the paused step
		timeline.showNewest()
		timeline.detail.tabs.Choose(tabPaused)
	}
}

// goToPaused shows a paused message in the timeline of its entry.
func (w *window) goToPaused(paused *debugger.Paused) {
	for _, entry := range w.app.Entries {
		if slices.Contains(entry.Paused(), paused) {
			page := w.goTo(entry)
			page.paused.current = paused
			page.showCurrentPaused()
		}
	}
}

// defaultPlace is the line to show while the user has selected none: the paused step, or else the newest.
func (t *timelinePane) defaultPlace() timeline.Place {
	paused := t.page.paused.current
	if paused == nil {
		return t.model.Newest()
	}
	row, _, _ := t.page.entry.Log.Exchanges.Locate(paused.Exchange)
	step := slices.IndexFunc(row.Steps, func(step eventlog.Step) bool { return step.Kind == capture.KindHold })
	if step < 0 {
		step = timeline.Whole // the log has not read the pause yet
	}
	return timeline.Place{Exchange: paused.Exchange, Step: step}
}

// showPausedMessage puts the selected exchange's paused message in the detail pane, and makes it current.
func (t *timelinePane) showPausedMessage() {
	bar := t.page.paused
	paused := bar.current
	selected := t.selected.Exchange
	if paused != nil && selected != 0 && selected != paused.Exchange {
		paused = nil
		all := t.page.entry.Paused()
		if at := slices.IndexFunc(all, func(other *debugger.Paused) bool { return other.Exchange == selected }); at >= 0 {
			paused = all[at]
			bar.current = paused
		}
	}
	t.detail.setPaused(paused)
	bar.refresh(t.page)
}
