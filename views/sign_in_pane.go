package views

import (
	"slices"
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
	w          *window
	connection *connection.Connection
	view       fyne.CanvasObject

	steps                         *eventlog.View
	state                         eventlog.State
	summary                       *widget.Text
	signIn, refreshToken, signOut *widget.Button
	list                          *widget.List
	detail                        *detailView

	// tabs choose between the steps and each JWT. claims is built when it is first needed.
	tabs      *widget.Tabs
	body      *fyne.Container
	stepsView fyne.CanvasObject
	claims    *claimsView
}

const tabSteps = "Steps"

func hasSignIn(entry *app.Entry) bool {
	return entry.Client != nil && entry.Client.Connection.SignIn != nil
}

func newSignInPane(page *page) pane {
	conn := page.client.Connection
	s := &signInPane{connection: conn, steps: page.entry.Log.SignIn, summary: paragraph(""), detail: newDetailView(page)}
	s.w = page.w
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
	s.stepsView = page.w.sideBySide("sign-in", 0.46, [2]float32{300, 300}, s.list, s.detail.view)
	s.tabs = widget.NewTabs(s.refresh, tabSteps)
	s.body = widget.Slot()
	s.body.Add(s.stepsView)
	s.view = widget.Column(0, header, widget.Separator(), s.tabs, widget.Grow(s.body))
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
	s.refreshTabs()
}

func (s *signInPane) refreshTabs() {
	tokens := s.connection.SignIn.Claims()
	names := []string{tabSteps}
	for _, token := range tokens {
		names = append(names, token.Name)
	}
	s.tabs.SetNames(names...)
	widget.SetVisible(s.tabs, len(tokens) > 0)
	index := slices.Index(names, s.tabs.Current())
	if index < 1 {
		s.w.replace(s.body, s.stepsView)
		return
	}
	if s.claims == nil {
		s.claims = newClaimsView()
	}
	s.claims.show(tokens[index-1])
	s.w.replace(s.body, s.claims.view)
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
