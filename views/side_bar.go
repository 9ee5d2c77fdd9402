package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/target"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// maxSideRows is how many saved calls, or servers of other clients, the side bar lists.
const maxSideRows = 6

type sideBar struct {
	w    *window
	view fyne.CanvasObject
	list *widget.List
	rows []sideRow
	// actions are what a click on each row does. A heading has none.
	actions []func()
}

type sideRow struct {
	sign, text, note widget.Span
	server           *app.Server
}

func newSideBar(w *window) *sideBar {
	s := &sideBar{w: w}
	s.list = widget.NewList(26, func() int { return len(s.rows) }, s.paint)
	s.list.Unselectable = func(row int) bool { return s.actions[row] == nil }
	s.list.OnSelect, s.list.Menu = s.choose, s.menu
	s.view = widget.WithBackground(widget.Chrome, widget.Pad(6, 0, s.list))
	return s
}

// sideRows is the side bar as it is being put together.
type sideRows struct {
	rows    []sideRow
	actions []func()
	heading string
}

// add puts the heading, if one is due, before the row.
func (r *sideRows) add(row sideRow, action func()) {
	if r.heading != "" {
		r.rows, r.actions = append(r.rows, sideRow{text: widget.Styled(r.heading, widget.Small)}), append(r.actions, nil)
	}
	r.rows, r.actions, r.heading = append(r.rows, row), append(r.actions, action), ""
}

func link(text string) sideRow {
	return sideRow{text: widget.Styled(text, widget.Style{Color: widget.Accent})}
}

func (s *sideBar) refresh() {
	var side sideRows
	s.addServers(&side)
	adding := len(side.rows) - 1
	s.addTaps(&side)
	s.addCalls(&side)
	s.addFound(&side)
	s.addCaptures(&side)
	cursor := slices.IndexFunc(side.rows, func(row sideRow) bool { return row.server == s.w.app.Current })
	if s.w.app.Current == nil {
		cursor = adding
	}
	if s.actions = side.actions; !slices.Equal(side.rows, s.rows) || cursor != s.list.Cursor {
		s.rows, s.list.Cursor = side.rows, cursor
		s.list.Refresh()
	}
}

func (s *sideBar) addServer(side *sideRows, server *app.Server) {
	row := sideRow{sign: serverSign(server), text: widget.Styled(server.Name, widget.Style{}), server: server}
	if server.Asleep() {
		row.text.Style = widget.Secondary
	}
	if server.Debugger != nil && len(server.Debugger.Holds) > 0 {
		row.note = widget.Styled("held", widget.Small.In(widget.Warning))
	}
	side.add(row, func() { s.w.app.Open(server) })
}

func (s *sideBar) addServers(side *sideRows) {
	side.heading = "SERVERS"
	for _, server := range s.w.app.Servers {
		if server.State != app.Recorded {
			s.addServer(side, server)
		}
	}
	if !slices.ContainsFunc(s.w.app.Servers, func(server *app.Server) bool { return server.Target.Demo }) {
		side.add(sideRow{sign: stateSign(app.Disconnected), text: widget.Styled(target.LocalName, widget.Secondary)}, s.w.app.ShowLocal)
	}
	side.add(link("+ Add a server"), s.w.addServer)
}

func (s *sideBar) addTaps(side *sideRows) {
	side.heading = "TAPS"
	for _, server := range s.w.app.Servers {
		if server.Tap != nil {
			s.addServer(side, server)
		}
	}
}

func (s *sideBar) addCalls(side *sideRows) {
	side.heading = "SAVED CALLS"
	if server := s.w.app.Current; server != nil {
		for _, call := range server.Calls[:min(len(server.Calls), maxSideRows)] {
			side.add(sideRow{sign: callSign(call), text: widget.Styled(human.Line(call.Name, 80), widget.Style{})}, func() { s.w.page().showCall(call.Name) })
		}
		if more := len(server.Calls) - maxSideRows; more > 0 {
			side.add(link(fmt.Sprint(more, " more…")), func() { s.w.page().show(paneCalls) })
		}
	}
}

func (s *sideBar) addFound(side *sideRows) {
	side.heading = "IN OTHER CLIENTS"
	found := s.w.app.Importable()
	for _, one := range found[:min(len(found), maxSideRows)] {
		row := sideRow{sign: widget.Styled("+", widget.Code.In(widget.Accent)), text: widget.Styled(one.Name, widget.Secondary)}
		if one.Err != nil {
			row.sign = warningSign
		}
		side.add(row, func() { s.w.app.Import(one) })
	}
	if more := len(found) - maxSideRows; more > 0 {
		side.add(link(fmt.Sprint(more, " more…")), s.w.showImport)
	}
}

func (s *sideBar) addCaptures(side *sideRows) {
	side.heading = "CAPTURES"
	open := map[string]bool{}
	for _, server := range s.w.app.Servers {
		if open[server.CapturePath()] = true; server.State == app.Recorded && server.Tap == nil {
			s.addServer(side, server)
		}
	}
	for _, past := range s.w.app.Past {
		if !open[past.Path] {
			side.add(sideRow{text: widget.Styled(past.Name, widget.Secondary), note: widget.Styled(past.When, widget.Small)}, func() { s.w.app.OpenCapture(past.Path) })
		}
	}
}

func serverSign(server *app.Server) widget.Span {
	if server.Tap != nil && !server.Tap.Ended {
		return stateSign(app.Connected)
	}
	return stateSign(server.State)
}

// stateSign gives each state a shape of its own, and not only a colour.
func stateSign(state app.State) widget.Span {
	switch state {
	case app.Connected:
		return widget.Styled("●", widget.Code.In(widget.Success))
	case app.Connecting:
		return widget.Styled("◐", widget.Code.In(widget.Warning))
	case app.Failed:
		return widget.Styled("✗", widget.Code.In(widget.Danger))
	case app.Recorded:
		return widget.Styled("▤", widget.Code.In(widget.Muted))
	}
	return widget.Styled("○", widget.Code.In(widget.Muted))
}

func (s *sideBar) paint(p *widget.Painter, index int) {
	row := s.rows[index]
	if s.actions[index] == nil {
		p.Top += 3
	}
	// The note tells rows of one name apart, so the name gives way.
	p.Spans(12, p.TextRight(p.Width-widget.Gap, row.note.Text, row.note.Style)-4, row.sign, row.text)
}

func (s *sideBar) choose(index int) {
	s.actions[index]()
	s.w.refresh()
}

func (s *sideBar) menu(index int) []*fyne.MenuItem {
	w, server := s.w, s.rows[index].server
	if server == nil {
		return nil
	}
	closeIt, forget := fyne.NewMenuItem("Close", func() { w.app.Remove(server) }), fyne.NewMenuItem("Forget…", func() { w.showForget(server) })
	export := fyne.NewMenuItem("Copy as a configuration…", func() { w.showExport(server, false) })
	switch {
	case server.State == app.Recorded:
		return []*fyne.MenuItem{closeIt}
	case server.Asleep():
		return []*fyne.MenuItem{fyne.NewMenuItem("Connect", func() { w.app.Open(server) }), export, forget}
	}
	return []*fyne.MenuItem{fyne.NewMenuItem("Restart", server.Connect), fyne.NewMenuItem("Disconnect", server.Disconnect), export, closeIt, forget}
}
