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
	view                *fyne.Container
	text                *widget.Label
	toResponse, respond *widget.Button
	// The second row is there only for a warning, or for other paused messages.
	secondRow   *fyne.Container
	note        *widget.Label
	continueAll *widget.Button
}

func newPausedBar(w *window) *pausedBar {
	b := &pausedBar{text: widget.NewLabel(), note: widget.NewLabel()}
	resume := widget.NewButton("Continue", widget.Primary, w.onPaused(w.continuePaused)).WithHint("F8")
	step := widget.NewButton("Step", widget.Plain, w.onPaused(w.stepPaused)).WithHint("F10")
	step.SetTip("Run this listener, and pause at the next")
	b.toResponse = widget.NewButton("Step to response", widget.Plain, w.onPaused(w.stepToResponse))
	b.toResponse.SetTip("Continue, and pause at this request's response")
	b.respond = widget.NewButton("Respond…", widget.Plain, w.onPaused(w.showRespond)).WithTip("Answer without the server")
	fail := widget.NewButton("Fail…", widget.Plain, w.onPaused(w.showFailPaused)).WithTip("Fail the message with an error")
	b.continueAll = widget.NewButton("Continue all", widget.Plain, w.unlessDialog(w.continueAll))
	firstRow := widget.Row(6, widget.Grow(b.text), resume, step, b.toResponse, b.respond, fail)
	b.secondRow = widget.Row(6, widget.Grow(b.note), b.continueAll)
	rows := widget.Pad(5, 11, widget.Column(4, firstRow, b.secondRow))
	b.view = widget.Column(0, widget.WithBackground(widget.Chrome, rows), widget.Separator())
	b.view.Hide()
	return b
}

func (b *pausedBar) refresh(page *page) {
	paused := b.current
	widget.SetVisible(b.view, paused != nil)
	if paused == nil {
		return
	}
	b.text.Set(sign("● Paused", widget.Warning), widget.Styled(paused.Title, widget.Style{}))
	widget.SetVisible(b.toResponse, paused.CanStepToResponse())
	widget.SetVisible(b.respond, paused.CanRespond())

	others := len(page.entry.Paused()) - 1
	note := widget.Styled(paused.Warning(), widget.Secondary)
	switch {
	case paused.Refused != "":
		note = widget.Styled(paused.Warning(), widget.Style{Color: widget.Danger})
	case others > 0:
		note = widget.Styled(fmt.Sprintf("%d more paused: select a paused row in the timeline.", others), widget.Secondary)
	}
	b.note.Set(note)
	widget.SetVisible(b.continueAll, others > 0)
	widget.SetVisible(b.secondRow, others > 0 || paused.Warning() != "")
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
