package views

import (
	"time"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/connection"
	"mcploupe/app/eventlog"
	"mcploupe/app/timeline"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// signInPane shows the state of a server's authorization, and each step of the OAuth flow.
type signInPane struct {
	connection *connection.Connection
	view       fyne.CanvasObject

	steps                         *eventlog.View
	state                         eventlog.State
	summary                       *widget.Text
	signIn, refreshToken, signOut *widget.Button
	list                          *widget.List
	detail                        *detailView
}

func hasSignIn(entry *app.Entry) bool {
	return entry.Client != nil && entry.Client.Connection.SignIn != nil
}

func newSignInPane(page *page) pane {
	conn := page.client.Connection
	s := &signInPane{connection: conn, steps: page.entry.Log.SignIn, summary: paragraph(""), detail: newDetailView(page)}
	s.signIn = widget.NewButton("Sign in", widget.Plain, func() { conn.SignIn.Begin() })
	s.refreshToken = widget.NewButton("Refresh token", widget.Plain, func() { conn.SignIn.RefreshNow() })
	s.signOut = widget.NewButton("Sign out", widget.Plain, func() { conn.SignIn.End() })
	options := widget.NewButton("OAuth options…", widget.Link, func() { page.w.showOptionsAt(tabSignIn) })
	s.list = widget.NewList(40, func() int { return s.state.Shown }, s.paint)
	s.list.Empty = "No sign-in steps yet."
	s.list.OnSelect = func(index int) {
		if row, ok := s.steps.Row(index); ok {
			s.detail.show(row, timeline.Whole)
		}
	}
	buttons := widget.Row(widget.Gap, s.signIn, s.refreshToken, s.signOut, options)
	header := widget.Pad(10, 12, widget.Column(widget.Gap, s.summary, buttons))
	body := page.w.sideBySide("sign-in", 0.46, [2]float32{300, 300}, s.list, s.detail.view)
	s.view = widget.Column(0, header, widget.Separator(), widget.Grow(body))
	return s
}

func (s *signInPane) object() fyne.CanvasObject { return s.view }

func (s *signInPane) refresh() {
	status := s.connection.SignIn.Status()
	s.summary.Set(human.Line(s.connection.SignIn.Summary(), 1<<10), widget.Foreground)
	if status.SignedIn {
		s.signIn.Set("Sign in again", false)
	} else {
		s.signIn.Set("Sign in", false)
	}
	widget.SetVisible(s.refreshToken, status.CanRefresh)
	widget.SetVisible(s.signOut, status.SignedIn)
	if state := s.steps.State(); state.Version != s.state.Version {
		s.state = state
		s.list.Select(state.Shown - 1)
	}
}

func (s *signInPane) paint(p *widget.Painter, index int) {
	row, ok := s.steps.Row(index)
	if !ok {
		return
	}
	symbol := "✗"
	switch row.Status {
	case eventlog.OK:
		symbol = "✓"
	case eventlog.Pending:
		symbol = "◐"
	}
	paintTwoLines(p, twoLines{
		sign:   sign(symbol, outcomeColor(row)),
		title:  row.Name,
		note:   row.Time.Local().Format(time.TimeOnly),
		second: row.Summary,
	})
}
