package views

import (
	"fmt"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/debugger"
	"mcploupe/views/widget"
)

// pausedBar has the debugger's buttons. It is shown above every pane while a message is paused.
type pausedBar struct {
	w    *window
	view *fyne.Container
	text *widget.Label
	edit *widget.Button
}

func newPausedBar(w *window) *pausedBar {
	b := &pausedBar{w: w, text: widget.NewLabel()}
	b.edit = widget.NewButton("Edit…", widget.Plain, w.onPaused(w.showEditPaused)).WithTip("Edit the message, then continue")
	resume := widget.NewButton("Continue", widget.Primary, w.onPaused((*debugger.Paused).Continue)).WithHint("F8")
	step := widget.NewButton("Step", widget.Plain, w.onPaused((*debugger.Paused).Step)).WithHint("F10")
	step.SetTip("Run this listener, and pause at the next")
	fail := widget.NewButton("Fail…", widget.Plain, w.onPaused(w.showFailPaused)).WithTip("Fail the message with an error")
	row := widget.Row(widget.Gap, widget.Grow(b.text), resume, step, b.edit, fail)
	b.view = widget.Column(0, widget.WithBackground(widget.Chrome, widget.Pad(5, 11, row)), widget.Separator())
	b.view.Hide()
	return b
}

func (b *pausedBar) refresh(page *page) {
	paused := page.currentPaused()
	widget.SetVisible(b.view, paused != nil)
	if paused == nil {
		return
	}
	others := paused.Warning()
	othersStyle := widget.Secondary
	if paused.Refused != "" {
		othersStyle = widget.Style{Color: widget.Danger}
	}
	if count := len(page.entry.Paused()) - 1; count > 0 && paused.Refused == "" {
		others = fmt.Sprintf("and %d more: select one in the timeline", count)
	}
	title := widget.Styled(paused.Title, widget.Style{})
	b.text.Set(sign("● Paused", widget.Warning), title, widget.Styled(others, othersStyle))
	widget.SetVisible(b.edit, paused.CanEdit())
}

// currentPaused is the paused message that is selected in the timeline, or else the oldest, or nil.
func (p *page) currentPaused() *debugger.Paused {
	all := p.entry.Paused()
	if len(all) == 0 {
		return nil
	}
	if timeline := p.timeline(); timeline != nil {
		for _, paused := range all {
			if paused.Exchange == timeline.shown.Exchange {
				return paused
			}
		}
	}
	return all[0]
}

// currentPaused prefers the current page's paused message to those of other entries. It may return nil.
func (w *window) currentPaused() (*debugger.Paused, *app.Entry) {
	if page := w.page(); page != nil && page.currentPaused() != nil {
		return page.currentPaused(), page.entry
	}
	for _, entry := range w.app.Entries {
		if all := entry.Paused(); len(all) > 0 {
			return all[0], entry
		}
	}
	return nil, nil
}

// showPaused goes to the timeline of the entry that has a paused message.
func (w *window) showPaused() {
	_, entry := w.currentPaused()
	if page := w.goTo(entry); page != nil {
		page.show(paneTimeline)
		page.timeline().showNewest()
	}
}
