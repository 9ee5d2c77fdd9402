package views

import (
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/target"
	"mcploupe/views/widget"
)

type sideBar struct {
	w    *window
	view fyne.CanvasObject
	list *widget.List
	rows []sideRow
}

// sideRow is a heading, a server, a past capture, the switch of the local server, or the place to add a server.
type sideRow struct {
	heading, text, when string
	state               app.State
	server              *app.Server
	startsLocal         bool
	capture             string
}

func newSideBar(w *window) *sideBar {
	s := &sideBar{w: w}
	s.list = widget.NewList(26, func() int { return len(s.rows) }, s.paint)
	s.list.Inert = func(row int) bool { return s.rows[row].heading != "" }
	s.list.OnSelect, s.list.Menu = s.choose, s.menu
	s.view = widget.On(widget.Chrome, widget.Pad(6, 0, s.list))
	return s
}

func (s *sideBar) refresh() {
	servers, captures := []sideRow{{heading: "SERVERS"}}, []sideRow{{heading: "CAPTURES"}}
	open := map[string]bool{}
	for _, server := range s.w.app.Servers {
		open[server.Store.Path()] = true
		if row := (sideRow{text: server.Name, state: server.State, server: server}); server.State == app.Recorded {
			captures = append(captures, row)
		} else {
			servers = append(servers, row)
		}
	}
	for _, past := range s.w.app.Past {
		if !open[past.Path] {
			captures = append(captures, sideRow{text: past.Name, when: past.When, capture: past.Path})
		}
	}
	if s.w.app.LocalServer() == nil {
		servers = append(servers, sideRow{text: target.LocalName, state: app.Disconnected, startsLocal: true})
	}
	rows := append(servers, sideRow{text: "+ Add a server"})
	if len(captures) > 1 {
		rows = append(rows, captures...)
	}
	cursor := slices.IndexFunc(rows, func(row sideRow) bool {
		return row.heading == "" && row.capture == "" && !row.startsLocal && row.server == s.w.app.Current
	})
	if !slices.Equal(rows, s.rows) || cursor != s.list.Cursor {
		s.rows, s.list.Cursor = rows, cursor
		s.list.Refresh()
	}
}

// stateSign gives each state a shape of its own, and not only a colour.
func stateSign(state app.State) widget.Span {
	switch state {
	case app.Connected:
		return widget.Say("●", widget.Code.In(widget.Good))
	case app.Connecting:
		return widget.Say("◐", widget.Code.In(widget.Caution))
	case app.Failed:
		return widget.Say("✗", widget.Code.In(widget.Bad))
	case app.Recorded:
		return widget.Say("▤", widget.Code.In(widget.Muted))
	}
	return widget.Say("○", widget.Code.In(widget.Muted))
}

func (s *sideBar) paint(p *widget.Painter, index int) {
	const left = 12
	switch row, limit := s.rows[index], p.Width-widget.Gap; {
	case row.heading != "":
		p.Top += 3
		p.Text(left, limit, row.heading, widget.Small)
	case row.server != nil:
		p.Spans(left, limit, stateSign(row.state), widget.Say(row.text, widget.Style{}))
	case row.startsLocal:
		p.Spans(left, p.TextRight(limit, "start", widget.Small.In(widget.Accent)), stateSign(row.state), widget.Say(row.text, widget.Quiet))
	case row.capture != "":
		// The time tells captures of one server apart, so the name gives way.
		p.Text(left, p.TextRight(limit, row.when, widget.Small)-4, row.text, widget.Quiet)
	default:
		p.Text(left, limit, row.text, widget.Style{Color: widget.Accent})
	}
}

func (s *sideBar) choose(index int) {
	switch row := s.rows[index]; {
	case row.server != nil:
		s.w.app.Select(row.server)
		s.w.refresh()
	case row.startsLocal:
		s.w.app.ShowLocal()
	case row.capture != "":
		s.w.app.OpenCapture(row.capture)
	default:
		s.w.addServer()
	}
}

func (s *sideBar) menu(index int) []*fyne.MenuItem {
	server := s.rows[index].server
	if server == nil {
		return nil
	}
	items := []*fyne.MenuItem{fyne.NewMenuItem("Close", func() { s.w.app.Remove(server) })}
	if server.Local != nil {
		items[0].Label = "Stop"
	}
	if server.State == app.Recorded {
		return items
	}
	return append([]*fyne.MenuItem{fyne.NewMenuItem("Restart", server.Connect), fyne.NewMenuItem("Disconnect", server.Disconnect)}, items...)
}
