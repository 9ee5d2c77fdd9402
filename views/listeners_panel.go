package views

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// listenersPanel lists the listeners in their order, with their switches and counts.
type listenersPanel struct {
	page   *serverPage
	editor *listenerEditor
	view   fyne.CanvasObject

	listeners []app.Listener
	list      *widget.List
	mistake   *widget.Text
	port      *widget.Button
	address   *widget.Text
}

func newListenersPanel(page *serverPage, editor *listenerEditor) *listenersPanel {
	l := &listenersPanel{page: page, editor: editor, mistake: widget.NewText("", widget.Style{Size: 12}), address: widget.NewText("", widget.Code)}
	l.list = widget.NewList(38, func() int { return len(l.listeners) }, l.paint)
	l.list.Empty = "There are none yet."
	l.list.OnSelect = func(row int) { editor.edit(l.listeners[row]) }
	column := widget.Column(2, widget.Pad(4, 12, widget.NewLabel(widget.Styled("LISTENERS, IN THE ORDER THEY RUN", widget.Small))), widget.Pad(0, 12, l.mistake), widget.Grow(l.list))
	l.view = column
	debugger := page.server.Debugger
	if debugger == nil {
		return l
	}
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
	l.list.Menu = l.menu
	l.port = widget.NewButton("Open on a port", widget.Chip, func() { page.server.Local.TogglePort() })
	l.port.Hidden = page.server.Local == nil
	column.Add(widget.Pad(4, 10, widget.Column(2, widget.Row(0, widget.NewButton("+ Add a listener", widget.Link, editor.add), widget.Spacer(), l.port), l.address)))
	return l
}

func (l *listenersPanel) toggle(row int) {
	l.page.server.Debugger.SetEnabled(l.listeners[row], !l.listeners[row].Enabled)
	l.refresh()
}

func (l *listenersPanel) refresh() {
	listeners := l.page.server.Listeners()
	l.editor.refresh(listeners)
	cursor := slices.IndexFunc(listeners, func(listener app.Listener) bool { return listener.Name == l.editor.name })
	if cursor != l.list.Cursor || !reflect.DeepEqual(listeners, l.listeners) {
		l.listeners, l.list.Cursor = listeners, cursor
		l.list.Refresh()
	}
	debugger := l.page.server.Debugger
	if debugger == nil {
		return
	}
	address := ""
	if local := l.page.server.Local; local != nil && local.Endpoint != nil {
		address = local.Endpoint.URL
	}
	l.mistake.Set(debugger.Mistake(), widget.Danger)
	l.address.Set(address, widget.Foreground)
	l.port.Set(l.port.Text, address != "")
}

func (l *listenersPanel) paint(p *widget.Painter, row int) {
	listener, live := l.listeners[row], l.page.server.Debugger != nil
	left := float32(12)
	if live {
		p.CheckBox(left, listener.Enabled)
		left += widget.CheckWidth + 2
	}
	count, color := human.Count(listener.Runs, "run"), widget.Muted
	switch {
	case !listener.Enabled:
		count = "off"
	case listener.Failures > 0:
		count, color = human.Count(listener.Failures, "failure"), widget.Danger
	case listener.Pauses > 0:
		count, color = human.Count(listener.Pauses, "hold"), widget.Warning
	case listener.Changes > 0:
		count, color = human.Count(listener.Changes, "change"), widget.Warning
	}
	name := []widget.Span{widget.Styled(human.Line(listener.Name, 100), widget.Style{})}
	if listener.Break {
		name = append(name, widget.Badge("breakpoint", widget.Warning))
	}
	top := p.Top
	p.Top, p.Height = top+2, 18
	p.Spans(left, p.TextRight(p.Width-12, count, widget.Style{Color: color, Size: 12})-4, name...)
	p.Top += 16
	p.Text(left, p.Width-12, listener.Subtitle(live), widget.Style{Color: widget.Muted, Size: 12})
	p.Top, p.Height = top, 38
}

func (l *listenersPanel) menu(row int) []*fyne.MenuItem {
	debugger, listener, listeners := l.page.server.Debugger, l.listeners[row], l.listeners
	items := []*fyne.MenuItem{{Label: "Break here", Checked: listener.Break, Action: func() { debugger.SetBreak(listener.Name, !listener.Break) }}}
	if listener.Rule == nil {
		return items
	}
	return append(items,
		&fyne.MenuItem{Label: "Run earlier", Disabled: row == 0, Action: func() { debugger.MovePast(listener, listeners[row-1], true) }},
		&fyne.MenuItem{Label: "Run later", Disabled: row == len(listeners)-1, Action: func() { debugger.MovePast(listener, listeners[row+1], false) }},
		fyne.NewMenuItemSeparator(), fyne.NewMenuItem("Remove", func() { debugger.Remove(listener.Name) }))
}
