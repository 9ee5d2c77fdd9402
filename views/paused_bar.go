package views

import (
	"fmt"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/views/widget"
)

// pausedBar has the debugger's buttons. It is shown above every pane while a message is paused.
type pausedBar struct {
	pausedSelection
	w    *window
	view *fyne.Container
	text *widget.Label
}

func newPausedBar(w *window) *pausedBar {
	b := &pausedBar{w: w, text: widget.NewLabel()}
	resume := widget.NewButton("Continue", widget.Primary, w.onPaused(w.continuePaused)).WithHint("F8")
	step := widget.NewButton("Step", widget.Plain, w.onPaused(w.stepPaused)).WithHint("F10")
	step.SetTip("Run this listener, and pause at the next")
	fail := widget.NewButton("Fail…", widget.Plain, w.onPaused(w.showFailPaused)).WithTip("Fail the message with an error")
	row := widget.Row(widget.Gap, widget.Grow(b.text), resume, step, fail)
	b.view = widget.Column(0, widget.WithBackground(widget.Chrome, widget.Pad(5, 11, row)), widget.Separator())
	b.view.Hide()
	return b
}

func (b *pausedBar) refresh(page *page) {
	paused := b.current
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
}

// currentPaused prefers the current page's paused message to those of other entries. It may return nil.
func (w *window) currentPaused() *debugger.Paused {
	if page := w.page(); page != nil && page.paused.current != nil {
		return page.paused.current
	}
	for _, entry := range w.app.Entries {
		if all := entry.Paused(); len(all) > 0 {
			return all[0]
		}
	}
	return nil
}

// showPaused goes to the timeline of the entry that has a paused message.
func (w *window) showPaused() { w.goToPaused(w.currentPaused()) }
