package views

import (
	"fmt"
	"reflect"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/app/eventlog"
	"mcploupe/app/source"
	"mcploupe/app/timeline"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

const listenerRowHeight = 38

// listenersPanel lists the listeners in the order in which they run, with their switches and counts.
type listenersPanel struct {
	page   *page
	editor *listenerEditor
	view   fyne.CanvasObject
	// local is nil for anything but the local server.
	local *source.Local

	listeners []debugger.Listener
	// exchange is the one that is selected in the timeline, and why says why the selected listener did not run in it.
	exchange  eventlog.Row
	why       *widget.Text
	list      *widget.List
	sdk       *widget.Text
	fileError *widget.Text
	serve     *widget.Button
	url       *widget.Text
}

func newListenersPanel(page *page, editor *listenerEditor) *listenersPanel {
	l := &listenersPanel{
		page:      page,
		editor:    editor,
		sdk:       newNote(),
		why:       newNote(),
		fileError: newNote(),
		url:       widget.NewText("", widget.Code),
	}
	l.local, _ = page.entry.Source.(*source.Local)
	editor.onSelect = l.refresh
	l.list = widget.NewList(listenerRowHeight, func() int { return len(l.listeners) }, l.paint)
	l.list.Menu = l.menu
	l.list.OnTap = func(row int, x float32) {
		if x < 12+widget.CheckWidth {
			l.toggle(row)
		}
	}
	l.list.OnKey = func(key *fyne.KeyEvent) bool {
		if key.Name == fyne.KeySpace && l.list.Cursor >= 0 {
			l.toggle(l.list.Cursor)
		}
		return key.Name == fyne.KeySpace
	}
	l.list.OnSelect = func(row int) {
		editor.show(l.listeners[row])
		l.explain(l.exchange)
	}
	title := widget.Pad(4, 12, label("LISTENERS, IN THE ORDER THEY RUN", widget.Small))
	column := widget.Column(2, title, widget.Pad(0, 12, widget.Column(2, l.sdk, l.fileError)), widget.Grow(l.list),
		widget.Pad(4, 12, l.why))
	if l.debugger() != nil && l.debugger().File != nil {
		column.Add(l.fileControls())
	}
	l.view = column
	return l
}

// debugger is nil for a file, and for a server that is not traced now.
func (l *listenersPanel) debugger() *debugger.Debugger { return l.page.entry.Debugger() }

// fileControls returns the buttons for a server that has a listeners file.
func (l *listenersPanel) fileControls() fyne.CanvasObject {
	buttons := widget.Row(0, widget.NewButton("+ Add listener", widget.Link, l.editor.add), widget.Spacer())
	if l.local != nil {
		l.serve = widget.NewButton("Serve over HTTP", widget.Chip, l.local.ToggleHTTP)
		l.serve.SetTip("Serve the local server on a loopback port, for another client")
		buttons.Add(l.serve)
	}
	return widget.Pad(4, 10, widget.Column(2, buttons, l.url))
}

// toggle is a click in the margin. It enables or disables a listener, or at a traced one sets a breakpoint.
func (l *listenersPanel) toggle(row int) {
	listener := l.listeners[row]
	switch {
	case l.debugger() == nil:
	case listener.CanDisable():
		l.debugger().SetEnabled(listener, !listener.Enabled)
	default:
		l.debugger().SetBreakpoint(listener.Name, !listener.Breakpoint)
	}
	l.refresh()
}

func (l *listenersPanel) refresh() {
	listeners := l.page.entry.Listeners()
	l.editor.refresh(listeners)
	cursor := debugger.Index(listeners, l.editor.name)
	if cursor != l.list.Cursor || !reflect.DeepEqual(listeners, l.listeners) {
		l.listeners = listeners
		l.list.Cursor = cursor
		l.list.Refresh()
	}
	l.explain(l.exchange)
	tracing := l.page.entry.Tracing()
	l.sdk.Set(tracing.SDK, widget.Muted)
	empty := "No listeners yet."
	if tracing.SDK != "" {
		empty = "None. Only handlers are traced."
	}
	if empty != l.list.Empty {
		l.list.Empty = empty
		l.list.Refresh()
	}
	if l.debugger() != nil {
		l.fileError.Set(l.debugger().FileError(), widget.Danger)
	}
	if l.local != nil {
		l.url.Set(l.local.URL(), widget.Foreground)
		l.serve.Set(l.serve.Text, l.local.URL() != "")
	}
}

// explain says why the selected listener did not run in an exchange, if it did not.
func (l *listenersPanel) explain(exchange eventlog.Row) {
	l.exchange = exchange
	text := ""
	if at := debugger.Index(l.listeners, l.editor.name); at >= 0 && exchange.Seq != 0 {
		listener := l.listeners[at]
		var earlier []string
		for _, other := range l.listeners[:at] {
			earlier = append(earlier, other.Name)
		}
		if why := timeline.WhyNotRun(exchange, listener.Tally, listener.Enabled, earlier); why != "" {
			text = human.Ended(fmt.Sprintf("%s did not run for %s: %s", human.Line(listener.Name, 100), exchange.Title(), why))
		}
	}
	l.why.Set(text, widget.Warning)
}

// listenerCount is the most notable of a listener's counts.
func listenerCount(listener debugger.Listener) (string, widget.Color) {
	switch {
	case !listener.Enabled:
		return "off", widget.Muted
	case listener.Failures > 0:
		return human.Count(listener.Failures, "failure"), widget.Danger
	case listener.Pauses > 0:
		return human.Count(listener.Pauses, "pause"), widget.Warning
	case listener.Changes > 0:
		return human.Count(listener.Changes, "change"), widget.Warning
	}
	return human.Count(listener.Runs, "run"), widget.Muted
}

func (l *listenersPanel) paint(p *widget.Painter, row int) {
	listener := l.listeners[row]
	left := float32(12)
	if l.debugger() != nil {
		paintListenerMargin(p, left, listener)
		left += widget.CheckWidth + 2
	}
	name := []widget.Span{widget.Styled(human.Line(listener.Name, 100), widget.Style{})}
	if listener.Language == "" && l.page.entry.Tracing().On {
		name = append(name, widget.Badge("tap", widget.Muted))
	}
	if listener.Breakpoint && listener.CanDisable() {
		name = append(name, widget.Badge("breakpoint", widget.Warning))
	}
	count, color := listenerCount(listener)
	total := ""
	if listener.Time > 0 {
		total = human.Duration(listener.Time)
	}
	if listener.Enabled && listener.Runs == 0 && !l.page.entry.Log.Dispatched(listener.Events) {
		count = "never dispatched"
	}

	top, height := p.Top, p.Height
	p.Top = top + 2
	p.Height = 18
	countLeft := p.TextRight(p.Width-12, count, noteStyle.In(color))
	p.Spans(left, countLeft-4, name...)
	p.Top += 16
	// The Summary has the time too, so it gives way to the subtitle.
	subtitleEnd := p.Text(left, p.Width-12, listener.Subtitle(), noteStyle)
	if subtitleEnd+10+noteStyle.Width(total) <= p.Width-12 {
		p.TextRight(p.Width-12, total, noteStyle)
	}
	p.Top, p.Height = top, height
}

// paintListenerMargin draws a check box, or for a traced listener a breakpoint's dot, as in an editor's gutter.
func paintListenerMargin(p *widget.Painter, x float32, listener debugger.Listener) {
	if listener.CanDisable() {
		p.CheckBox(x, listener.Enabled)
		return
	}
	const size = 12
	dot := widget.Box{X: x + 2, Y: (p.Height - size) / 2, Width: size, Height: size, Radius: size / 2, Stroke: widget.Slate}
	if listener.Breakpoint {
		dot.Fill = widget.Danger
		dot.Stroke = widget.Danger
	}
	p.Box(dot)
}

func (l *listenersPanel) menu(row int) []*fyne.MenuItem {
	if l.debugger() == nil {
		return nil
	}
	listeners := l.listeners
	listener := listeners[row]
	breakpointText := "Add breakpoint"
	if listener.Breakpoint {
		breakpointText = "Remove breakpoint"
	}
	breakpoint := fyne.NewMenuItem(breakpointText, func() { l.debugger().SetBreakpoint(listener.Name, !listener.Breakpoint) })
	if listener.Rule == nil {
		return []*fyne.MenuItem{breakpoint}
	}
	earlier := fyne.NewMenuItem("Run earlier", func() { l.debugger().MoveBefore(listener, listeners[row-1]) })
	earlier.Disabled = row == 0
	later := fyne.NewMenuItem("Run later", func() { l.debugger().MoveAfter(listener, listeners[row+1]) })
	later.Disabled = row == len(listeners)-1
	remove := fyne.NewMenuItem("Remove", func() { l.debugger().Remove(listener.Name) })
	return []*fyne.MenuItem{breakpoint, earlier, later, fyne.NewMenuItemSeparator(), remove}
}
