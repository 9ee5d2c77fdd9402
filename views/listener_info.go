package views

import (
	"fmt"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/adapters"
	"mcploupe/views/widget"
)

// listenerInfo describes a listener that is written in code, and so cannot be edited here.
type listenerInfo struct {
	view   fyne.CanvasObject
	name   *widget.Label
	source *sourceLink
	text   *widget.Text
}

func newListenerInfo(w *window) *listenerInfo {
	i := &listenerInfo{name: widget.NewLabel(), source: newSourceLink(w), text: paragraph("")}
	title := widget.Row(widget.Gap, widget.Grow(i.name), i.source.button)
	i.view = widget.Column(0, widget.Pad(widget.Gap, 12, widget.Column(4, title, i.text)))
	return i
}

func (i *listenerInfo) show(listener debugger.Listener) {
	title := []widget.Span{widget.Styled(listener.Name, widget.Heading)}
	if listener.Language != "" {
		title = append(title, widget.Badge(adapters.Title(listener.Language), widget.Foreground))
	}
	i.name.Set(title...)
	widget.SetVisible(i.name, true)
	i.source.set(listener.Source)
	text := fmt.Sprintf("%s, %s, %s.",
		human.Count(listener.Runs, "run"), human.Count(listener.Changes, "change"), human.Count(listener.Failures, "failure"))
	if hasPriority(listener.Language, listener.Priority) {
		text = fmt.Sprintf("Priority %d. %s", listener.Priority, text)
	}
	i.text.Set(text, widget.Muted)
}

// showHint is for when no listener is selected.
func (i *listenerInfo) showHint(hint string) {
	widget.SetVisible(i.name, false)
	i.source.set("")
	i.text.Set(hint, widget.Muted)
}

// hasPriority is false for middleware, which runs in the order in which it was added.
func hasPriority(language string, priority int) bool { return language == "" || priority != 0 }
