package views

import (
	"time"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/timeline"
	"mcploupe/views/widget"
)

// tickInterval is how often the bar of a request that is still open grows.
const tickInterval = 200 * time.Millisecond

// timelinePane is the waterfall, with the listeners beside it, and the selected line's detail and listener below.
type timelinePane struct {
	page  *serverPage
	model *timeline.Timeline
	view  *fyne.Container
	// plain is the layout for a capture with no listeners in it, and full the other.
	plain, full fyne.CanvasObject

	*filterBar
	list *widget.List
	// selected is the place that the user chose. With no exchange, the newest is shown.
	selected timeline.Place
	shown    timeline.Place
	ticking  bool

	tour       *fyne.Container
	tourText   *widget.Label
	tourButton *widget.Button
	detail     *detailView
	listeners  *listenersPanel
	editor     *listenerEditor
}

func newTimelinePane(page *serverPage) *timelinePane {
	t := &timelinePane{page: page, model: timeline.New(page.server.Log), view: widget.Slot(), detail: newDetailView(page), tourText: widget.NewLabel()}
	t.list = widget.NewList(22, t.model.Len, t.paint)
	t.list.OnSelect, t.list.OnTap, t.list.OnKey = t.choose, t.tap, t.key
	t.filterBar = newFilterBar(page.w, page.server.Log.Exchanges, t.list, "event:request listener:shout outcome:changed", t.showNewest,
		chip{"Touched by a listener", "outcome:changed,failed,held"})
	t.editor = newListenerEditor(page, t.detail)
	t.listeners = newListenersPanel(page, t.editor)

	t.tourButton = widget.NewButton("", widget.Primary, nil)
	dismiss := widget.NewButton("No, thanks", widget.Link, func() { page.server.Debugger.EndTour() })
	t.tour = widget.WithBackground(widget.Selected, widget.Pad(6, 11, widget.Row(12, t.tourButton, widget.Grow(t.tourText), dismiss)))
	waterfall := widget.Column(0, t.tour, widget.Pad(5, 11, t.bar), widget.Grow(t.list))
	stacked := widget.SplitOptions{Name: "timeline", Default: 0.58, Vertical: true, MinSizes: [2]float32{150, 150}}
	t.plain = page.w.split(stacked, waterfall, t.detail.view)
	t.full = page.w.split(stacked,
		page.w.split(widget.SplitOptions{Name: "listeners", Default: 0.76, MinSizes: [2]float32{520, 220}}, waterfall, t.listeners.view),
		page.w.split(widget.SplitOptions{Name: "editor", Default: 0.46, MinSizes: [2]float32{300, 440}}, t.detail.view, t.editor.view))
	return t
}

func (t *timelinePane) object() fyne.CanvasObject { return t.view }
func (t *timelinePane) runs() *app.Runs           { return nil }
func (t *timelinePane) run()                      { t.editor.applyAndSend() }

func (t *timelinePane) refresh() {
	changed := t.model.Update()
	if t.page.server.Debugger == nil && !t.model.State.Traced {
		t.page.w.replace(t.view, t.plain)
	} else {
		t.page.w.replace(t.view, t.full)
		t.listeners.refresh()
	}
	step, offered := t.page.server.Tour()
	if widget.SetVisible(t.tour, offered); offered {
		t.tourText.Set(widget.Styled(step.Text, widget.Style{}))
		t.tourButton.Set(step.Button, false)
		t.tourButton.OnTapped = func() {
			step.Do()
			t.showNewest()
		}
	}
	if t.model.State.Waiting && !t.ticking {
		t.ticking = true
		t.page.w.app.After(tickInterval, func() {
			t.ticking = false
			t.list.Refresh()
		})
	}
	if changed {
		t.showSelected()
	}
}

func (t *timelinePane) showSelected() {
	place := t.selected
	if place.Exchange == 0 {
		place = t.model.Newest()
	}
	line, number, found := t.model.Find(place)
	if t.list.Cursor = number; found {
		t.detail.show(line.Row, line.Step)
		if place != t.shown && line.Step != timeline.Whole {
			t.editor.follow(line.Row.Steps[line.Step].Listener)
		}
	}
	if t.shown, t.list.Empty = place, "No exchange yet."; t.filter.Text != "" {
		t.list.Empty = "No exchange matches the filter."
	}
	t.list.OnFollow()
	t.list.Refresh()
}

func (t *timelinePane) showNewest() {
	t.list.Follow, t.selected = true, timeline.Place{}
	t.showSelected()
}

func (t *timelinePane) choose(number int) {
	if line, ok := t.model.Line(number); ok {
		t.selected = timeline.Place{Exchange: line.Row.Seq, Step: line.Step}
		t.showSelected()
		t.page.held.refresh(t.page.server)
	}
}

func (t *timelinePane) setOpen(line timeline.Line, open bool) {
	t.model.SetOpen(line.Row.Seq, open)
	t.refresh()
}

// tap opens a closed exchange wherever it is clicked, and closes it only by its sign.
func (t *timelinePane) tap(number int, x float32) {
	if line, ok := t.model.Line(number); ok && line.Step == timeline.Whole {
		t.setOpen(line, !line.Open || x > titleColumn())
	}
}

func (t *timelinePane) key(key *fyne.KeyEvent) bool {
	line, ok := t.model.Line(t.list.Cursor)
	if ok = ok && (key.Name == fyne.KeyLeft || key.Name == fyne.KeyRight); ok {
		t.setOpen(line, key.Name == fyne.KeyRight)
	}
	return ok
}
