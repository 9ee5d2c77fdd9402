package views

import (
	"time"

	"fyne.io/fyne/v2"

	"mcploupe/app/eventlog"
	"mcploupe/app/source"
	"mcploupe/app/timeline"
	"mcploupe/views/widget"
)

// tickInterval is how often the bar of a pending request grows.
const tickInterval = 200 * time.Millisecond

// timelinePane is the waterfall, with the listeners beside it and the selected line's detail and listener below.
type timelinePane struct {
	page  *page
	model *timeline.Timeline
	view  *fyne.Container
	// The view holds one of these two layouts.
	withoutListeners, withListeners fyne.CanvasObject

	*filterBar
	list    *widget.List
	axis    *timelineAxis
	changes *changeCache
	// body holds the waterfall or the summary.
	body          *fyne.Container
	waterfall     fyne.CanvasObject
	summary       *timelineSummary
	summaryButton *widget.Button
	slowestFirst  bool
	sorted        *derived[*eventlog.Order]
	// selected is the line that the user chose. If it has no exchange, the newest is shown.
	selected timeline.Place
	shown    timeline.Place
	ticking  bool

	warning    *wrappedNotice
	tour       *fyne.Container
	tourText   *widget.Text
	tourButton *widget.Button
	detail     *detailView
	listeners  *listenersPanel
	editor     *listenerEditor
}

func newTimelinePane(page *page) pane {
	w := page.w
	t := &timelinePane{page: page, model: timeline.New(page.entry.Log), view: widget.Slot(), detail: newDetailView(page)}
	t.list = widget.NewList(22, t.model.Len, t.paint)
	t.list.OnSelect = t.choose
	t.list.OnTap = t.tap
	t.list.OnKey = t.key
	if page.entry.Kind() != source.KindFile {
		t.model.Clock = time.Now
	}
	t.axis = newTimelineAxis(t)
	t.changes = &changeCache{page: page, onLoaded: t.list.Refresh, rows: map[int64]*rowChanges{}}
	t.sorted = &derived[*eventlog.Order]{ui: w.app.UI, compute: page.entry.Log.Exchanges.SlowestFirst, done: t.setOrder}
	const example = "event:request listener:shout outcome:changed"
	t.filterBar = newFilterBar(w, page.entry.Log.Exchanges, t.list, example, t.showNewest, chip{
		label: "Changed by a listener",
		term:  "outcome:changed,answered,failed,paused",
		tip:   "Show only what a listener changed, answered, failed or paused",
	})
	t.editor = newListenerEditor(page, t.detail)
	t.listeners = newListenersPanel(page, t.editor)

	t.warning = newWrappedNotice()
	t.summary = newTimelineSummary(page, t.editor.follow)
	t.waterfall = widget.Column(0, t.axis.ruler, widget.Grow(t.list))
	t.body = widget.Slot()
	header := widget.Column(0, t.newTourBanner(), t.warning.view, widget.Pad(5, 11, t.bar), t.newToolbar())
	waterfall := widget.Column(0, header, widget.Grow(t.body))
	stacked := widget.SplitOptions{Name: "timeline", Default: 0.58, Vertical: true, MinSizes: [2]float32{150, 150}}
	t.withoutListeners = w.split(stacked, waterfall, t.detail.view)
	t.withListeners = w.split(stacked,
		w.sideBySide("listeners", 0.76, [2]float32{520, 220}, waterfall, t.listeners.view),
		w.sideBySide("editor", 0.46, [2]float32{300, 440}, t.detail.view, t.editor.view),
	)
	return t
}

func (t *timelinePane) newToolbar() fyne.CanvasObject {
	zoom := widget.NewButton("Zoom to row", widget.Chip, t.axis.zoomToSelected).WithTip("Zoom to the selected exchange (Z)")
	t.summaryButton = widget.NewButton("Summary", widget.Chip, func() {
		t.summaryButton.Set("Summary", !t.summaryButton.On)
		t.refresh()
	}).WithTip("Counts and times by listener and by call, for the rows that match the filter")
	return widget.Pad(0, 11, widget.Row(6, widget.Grow(t.axis.overview), zoom, t.axis.fit, t.summaryButton))
}

func (t *timelinePane) newTourBanner() fyne.CanvasObject {
	t.tourText = paragraph("")
	t.tourButton = widget.NewButton("", widget.Primary, nil)
	dismiss := widget.NewButton("Dismiss", widget.Link, t.page.entry.DismissTour)
	row := widget.Row(12, t.tourButton, widget.Grow(t.tourText), dismiss)
	t.tour = widget.WithBackground(widget.Selected, widget.Pad(6, 11, row))
	return t.tour
}

func (t *timelinePane) object() fyne.CanvasObject { return t.view }

// run sends the paused message that the user has edited, or else replays the selected request.
func (t *timelinePane) run() {
	w := t.page.w
	paused := t.page.paused.current
	if editor := w.pausedEditors[paused]; editor != nil && editor.edited() {
		w.continuePaused(paused)
		return
	}
	t.editor.applyAndSend()
}

func (t *timelinePane) refresh() {
	changed := t.model.Update()
	if t.page.entry.Debugger() != nil || t.model.State.Traced {
		t.page.w.replace(t.view, t.withListeners)
		t.listeners.refresh()
	} else {
		t.page.w.replace(t.view, t.withoutListeners)
	}
	t.refreshBody()
	t.refreshTour()
	why := t.page.w.app.TracingNotice(t.page.entry)
	t.warning.set(why.Text, action{why.Button, why.Fix})
	if t.model.State.Waiting && t.model.Clock != nil && !t.ticking {
		t.ticking = true
		t.page.w.app.UI.After(tickInterval, func() {
			t.ticking = false
			t.list.Refresh()
		})
	}
	if changed {
		t.showSelected()
	}
}

func (t *timelinePane) refreshBody() {
	body := t.waterfall
	if t.summaryButton.On {
		t.summary.counted.update(t.model.State.Version)
		body = t.summary.list
	} else if t.slowestFirst {
		t.sorted.update(t.model.State.Version)
	}
	t.page.w.replace(t.body, body)
}

func (t *timelinePane) sortByDuration(on bool) {
	t.slowestFirst = on
	t.sorted.started = false
	t.model.SetOrder(nil)
	if on {
		t.list.ScrollTo(0)
		t.list.Follow = false
	}
	t.refresh()
	t.showSelected()
}

func (t *timelinePane) setOrder(order *eventlog.Order) {
	if t.slowestFirst {
		t.model.SetOrder(order)
		t.showSelected()
	}
}

// scrollTo brings the exchanges from a time on into view.
func (t *timelinePane) scrollTo(at time.Time) {
	if !t.slowestFirst {
		t.list.ScrollTo(t.model.FirstLineFrom(at))
	}
	t.list.Refresh()
}

func (t *timelinePane) refreshTour() {
	step := t.page.entry.Tour()
	widget.SetVisible(t.tour, step != nil)
	if step == nil {
		return
	}
	t.tourText.Set(step.Text, widget.Foreground)
	t.tourButton.Set(step.Button, false)
	t.tourButton.OnTapped = func() {
		step.Do()
		t.showNewest()
	}
}

func (t *timelinePane) showSelected() {
	place := t.selected
	if place.Exchange == 0 {
		place = t.defaultPlace()
	}
	line, number, found := t.model.Find(place)
	t.list.Cursor = number
	if found {
		t.detail.show(line.Row, line.Step)
	}
	if found && place != t.shown && line.Step != timeline.Whole {
		t.editor.follow(line.Row.Steps[line.Step].Listener)
	}
	t.shown = place
	t.showPausedMessage()
	t.listeners.explain(line.Row)
	t.list.Empty = "No requests yet."
	if t.filter.Text != "" {
		t.list.Empty = "No requests match the filter."
	}
	t.list.OnFollow()
	t.list.Refresh()
}

func (t *timelinePane) showNewest() {
	t.slowestFirst = false
	t.model.SetOrder(nil)
	t.list.Follow = true
	t.selected = timeline.Place{}
	t.showSelected()
}

func (t *timelinePane) choose(number int) {
	line, ok := t.model.Line(number)
	if !ok {
		return
	}
	t.selected = timeline.Place{Exchange: line.Row.Seq, Step: line.Step}
	if line.Step != timeline.Whole {
		t.model.SetOpen(line.Row.Seq, true) // so that it does not close when newer ones open
	}
	t.showSelected()
}

func (t *timelinePane) setExpanded(line timeline.Line, expanded bool) {
	t.model.SetOpen(line.Row.Seq, expanded)
	t.refresh()
	_, number, _ := t.model.Find(timeline.Place{Exchange: line.Row.Seq, Step: timeline.Whole})
	if expanded && !line.Open && number >= 0 {
		// The row stays in view, with as many of its steps as fit.
		t.list.ShowRow(number + len(line.Row.Steps))
		t.list.ShowRow(number)
	}
}

// tap expands an exchange wherever it is clicked, and collapses it only on its triangle.
func (t *timelinePane) tap(number int, x float32) {
	line, ok := t.model.Line(number)
	if ok && line.Step == timeline.Whole {
		onTriangle := x <= columnsFor(t.list.Size().Width).title
		t.setExpanded(line, !line.Open || !onTriangle)
	}
}

func (t *timelinePane) key(key *fyne.KeyEvent) bool {
	line, ok := t.model.Line(t.list.Cursor)
	if !ok || (key.Name != fyne.KeyLeft && key.Name != fyne.KeyRight) {
		return t.axis.key(key.Name)
	}
	t.setExpanded(line, key.Name == fyne.KeyRight)
	return true
}
