package views

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/connection"
	"mcploupe/app/settings"
	"mcploupe/app/source"
	"mcploupe/app/target"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// maxSideRows is how many saved calls, or servers of other clients, the side bar lists.
const maxSideRows = 6

// sideBar lists the servers, taps, saved calls, importable servers and captures.
type sideBar struct {
	w    *window
	view fyne.CanvasObject
	list *widget.List
	rows []sideRow
}

type sideRow struct {
	sideText
	// selected marks the row of the current entry.
	selected bool
	// onClick is nil for a heading.
	onClick func()
	// menu may be nil.
	menu func() []*fyne.MenuItem
}

// sideText is the part of a row that is drawn.
type sideText struct{ sign, text, note widget.Span }

func newSideBar(w *window) *sideBar {
	s := &sideBar{w: w}
	s.list = widget.NewList(26, func() int { return len(s.rows) }, s.paint)
	s.list.Unselectable = func(row int) bool { return s.rows[row].onClick == nil }
	s.list.OnSelect = func(row int) {
		s.rows[row].onClick()
		w.refresh()
	}
	s.list.Menu = func(row int) []*fyne.MenuItem {
		if s.rows[row].menu == nil {
			return nil
		}
		return s.rows[row].menu()
	}
	s.view = widget.WithBackground(widget.Chrome, widget.Pad(6, 0, s.list))
	return s
}

func (s *sideBar) refresh() {
	rows := slices.Concat(
		section("SERVERS", s.serverRows()),
		section("TAPS AND TRACES", s.entryRows(source.KindTap)),
		section("SAVED CALLS", s.callRows()),
		section("IN OTHER CLIENTS", s.importRows()),
		section("CAPTURES", s.captureRows()),
	)
	cursor := slices.IndexFunc(rows, func(row sideRow) bool { return row.selected })
	sameText := slices.EqualFunc(rows, s.rows, func(a, b sideRow) bool { return a.sideText == b.sideText })
	s.rows = rows
	if !sameText || cursor != s.list.Cursor {
		s.list.Cursor = cursor
		s.list.Refresh()
	}
}

// section puts a heading above rows, unless there are none.
func section(heading string, rows []sideRow) []sideRow {
	if len(rows) == 0 {
		return nil
	}
	return append([]sideRow{newRow(widget.Span{}, heading, widget.Small, nil)}, rows...)
}

func newRow(sign widget.Span, text string, style widget.Style, onClick func()) sideRow {
	return sideRow{sideText: sideText{sign: sign, text: widget.Styled(text, style)}, onClick: onClick}
}

func linkRow(text string, onClick func()) sideRow {
	return newRow(widget.Span{}, text, widget.Style{Color: widget.Accent}, onClick)
}

// limited keeps the first rows, and adds a link to the rest.
func limited(rows []sideRow, showAll func()) []sideRow {
	if len(rows) <= maxSideRows {
		return rows
	}
	return append(rows[:maxSideRows], linkRow(fmt.Sprint(len(rows)-maxSideRows, " more…"), showAll))
}

func (s *sideBar) entryRow(entry *app.Entry) sideRow {
	model := s.w.app
	row := newRow(stateSign(entry.State()), entry.Name(), widget.Style{}, func() { model.Select(entry) })
	row.selected = entry == model.Current
	if len(entry.Paused()) > 0 {
		row.note = widget.Styled("paused", widget.Small.In(widget.Warning))
	}
	row.menu = func() []*fyne.MenuItem {
		return []*fyne.MenuItem{fyne.NewMenuItem("Close", func() { model.CloseEntry(entry) })}
	}
	return row
}

func (s *sideBar) entryRows(kind source.Kind) []sideRow {
	var rows []sideRow
	for _, entry := range s.w.app.Entries {
		if entry.Kind() == kind {
			rows = append(rows, s.entryRow(entry))
		}
	}
	return rows
}

func (s *sideBar) serverRows() []sideRow {
	model := s.w.app
	notConnected := stateSign(connection.Disconnected)
	var rows []sideRow
	hasLocal := false
	for _, server := range model.Saved.Servers {
		row := newRow(notConnected, server.Name, widget.Secondary, func() { model.Open(server) })
		if entry := model.EntryOf(server); entry != nil {
			row = s.entryRow(entry)
		}
		row.menu = func() []*fyne.MenuItem { return s.serverMenu(server) }
		rows = append(rows, row)
		hasLocal = hasLocal || server.Target.Demo
	}
	if !hasLocal {
		rows = append(rows, newRow(notConnected, target.LocalName, widget.Secondary, model.ShowLocal))
	}
	add := linkRow("+ Add server", s.w.addServer)
	add.selected = model.Current == nil
	return append(rows, add)
}

func (s *sideBar) serverMenu(server *settings.Server) []*fyne.MenuItem {
	w := s.w
	copyConfig := fyne.NewMenuItem("Copy configuration…", func() { w.showConfig(server, app.Direct) })
	remove := fyne.NewMenuItem("Remove server…", func() { w.showRemoveServer(server) })
	rename := fyne.NewMenuItem("Rename server…", func() { w.showRenameServer(server) })
	entry := w.app.EntryOf(server)
	if entry == nil {
		return []*fyne.MenuItem{fyne.NewMenuItem("Connect", func() { w.app.Open(server) }), copyConfig, rename, remove}
	}
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Restart", entry.Client.Connection.Connect),
		fyne.NewMenuItem("Disconnect", entry.Client.Connection.Disconnect),
		copyConfig,
		rename,
		fyne.NewMenuItem("Close", func() { w.app.CloseEntry(entry) }),
		remove,
	}
}

func (s *sideBar) callRows() []sideRow {
	page := s.w.page()
	if page == nil || page.client == nil {
		return nil
	}
	var rows []sideRow
	for _, call := range page.client.Calls.Calls {
		show := func() { page.showSavedCall(call.Name) }
		rows = append(rows, newRow(callSign(call), human.Line(call.Name, 80), widget.Style{}, show))
	}
	return limited(rows, func() { page.show(paneCalls) })
}

func (s *sideBar) importRows() []sideRow {
	var rows []sideRow
	for _, found := range s.w.app.Importable() {
		mark := sign("+", widget.Accent)
		if found.Err != nil {
			mark = warningSign
		}
		rows = append(rows, newRow(mark, found.Name, widget.Secondary, func() { s.w.app.Import(found) }))
	}
	return limited(rows, s.w.showImport)
}

// captureRows begins with the link to the browser, which a short window would hide below the recent captures.
func (s *sideBar) captureRows() []sideRow {
	rows := append(s.entryRows(source.KindFile), s.recentRows()...)
	if len(rows) == 0 && len(s.w.app.Archive.Captures) == 0 {
		return nil
	}
	return slices.Insert(rows, 0, linkRow("All captures…", s.w.unlessDialog(s.w.showArchive)))
}

// recentRows lists the automatic captures that are not open.
func (s *sideBar) recentRows() []sideRow {
	model := s.w.app
	var rows []sideRow
	for _, recent := range model.Archive.Recent() {
		isOpen := slices.ContainsFunc(model.Entries, func(entry *app.Entry) bool { return entry.Store.Path() == recent.Path })
		if isOpen {
			continue
		}
		row := newRow(widget.Span{}, recent.Title(), widget.Secondary, func() { model.OpenCapture(recent.Path) })
		row.note = widget.Styled(recent.When(), widget.Small)
		rows = append(rows, row)
	}
	return rows
}

func (s *sideBar) paint(p *widget.Painter, index int) {
	row := s.rows[index]
	if row.onClick == nil {
		p.Top += 3
	}
	// The note tells rows of one name apart, so it is the name that gets cut.
	noteLeft := p.TextRight(p.Width-widget.Gap, row.note.Text, row.note.Style)
	p.Spans(12, noteLeft-4, row.sign, row.text)
}
