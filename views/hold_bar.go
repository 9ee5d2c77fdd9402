package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/views/widget"
)

// holdBar has the debugger's buttons. It stands above every pane while a message is held.
type holdBar struct {
	w    *window
	view *fyne.Container
	text *widget.Label
	edit *widget.Button
}

func newHoldBar(w *window) *holdBar {
	h := &holdBar{w: w, text: widget.NewLabel(), edit: widget.NewButton("Edit…", widget.Plain, w.onHold(w.showHoldEditor))}
	row := widget.Row(widget.Gap, widget.Grow(h.text),
		widget.NewButton("Continue", widget.Primary, w.onHold((*app.Hold).Continue)).WithHint("F8"),
		widget.NewButton("Step", widget.Plain, w.onHold((*app.Hold).Step)).WithHint("F10"),
		h.edit, widget.NewButton("Fail…", widget.Plain, w.onHold(w.showHoldFailure)))
	h.view = widget.Column(0, widget.WithBackground(widget.Chrome, widget.Pad(5, 11, row)), widget.Separator())
	h.view.Hide()
	return h
}

func (h *holdBar) refresh(server *app.Server) {
	hold := h.w.currentHold()
	if widget.SetVisible(h.view, hold != nil && hold.Server() == server); !h.view.Visible() {
		return
	}
	others := ""
	if count := len(server.Debugger.Holds) - 1; count > 0 {
		others = fmt.Sprintf("and %d more: select one in the timeline", count)
	}
	h.text.Set(widget.Styled("● held", widget.Code.In(widget.Warning)), widget.Styled(hold.Title, widget.Style{}), widget.Styled(others, widget.Secondary))
	widget.SetVisible(h.edit, hold.CanEdit())
}

// currentHold is the held message that is selected in the timeline, or else this server's oldest, or else any.
func (w *window) currentHold() *app.Hold {
	holds, page := w.app.Holds(), w.page()
	if page != nil && page.server.Debugger != nil && len(page.server.Debugger.Holds) > 0 {
		holds = page.server.Debugger.Holds
		return holds[max(0, slices.IndexFunc(holds, func(hold *app.Hold) bool { return hold.Exchange == page.timeline.shown.Exchange }))]
	}
	if len(holds) == 0 {
		return nil
	}
	return holds[0]
}

func (w *window) onHold(action func(*app.Hold)) func() {
	return w.unlessDialog(func() {
		if hold := w.currentHold(); hold != nil {
			action(hold)
			w.refresh()
		}
	})
}

func (w *window) showHeld(hold *app.Hold) {
	w.onServer(hold.Server(), func() {
		w.page().show(paneTimeline)
		w.page().timeline.showNewest()
	})()
}
