package views

import (
	"cmp"
	"time"

	"mcploupe/app/eventlog"
	"mcploupe/app/timeline"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// signInPane shows how a server's authorization stands, and each step that led there.
type signInPane struct {
	passivePane
	page              *serverPage
	steps             *eventlog.View
	state             eventlog.State
	facts             *widget.Text
	begin, renew, end *widget.Button
	list              *widget.List
	detail            *detailView
}

func newSignInPane(page *serverPage) *signInPane {
	server := page.server
	s := &signInPane{page: page, steps: server.Log.SignIn, facts: widget.NewText("", widget.Style{}), detail: newDetailView(page)}
	s.begin = widget.NewButton("Sign in", widget.Plain, func() { server.SignIn.Begin() })
	s.renew = widget.NewButton("Refresh", widget.Plain, func() { server.SignIn.RefreshNow() })
	s.end = widget.NewButton("Sign out", widget.Plain, func() { server.SignIn.End() })
	s.list = widget.NewList(40, func() int { return s.state.Shown }, s.paint)
	s.list.Empty = "The steps of signing in appear here, each with its requests and their answers."
	s.list.OnSelect = func(index int) {
		if row, ok := s.steps.Row(index); ok {
			s.detail.show(row, timeline.Whole)
		}
	}
	settings := widget.NewButton("Client and scope…", widget.Link, func() { page.w.showOptionsAt(tabSignIn) })
	head := widget.Pad(10, 12, widget.Column(widget.Gap, s.facts, widget.Row(widget.Gap, s.begin, s.renew, s.end, settings)))
	s.view = widget.Column(0, head, widget.Separator(), widget.Grow(page.w.split(widget.SplitOptions{Name: "sign-in", Default: 0.46, MinSizes: [2]float32{300, 300}}, s.list, s.detail.view)))
	return s
}

func (s *signInPane) refresh() {
	signIn := s.page.server.SignIn
	status := signIn.Status()
	s.facts.Set(human.Line(signIn.Facts(), 1<<10), widget.Foreground)
	s.begin.Set(map[bool]string{true: "Sign in again", false: "Sign in"}[status.SignedIn], false)
	widget.SetVisible(s.renew, status.CanRefresh)
	widget.SetVisible(s.end, status.SignedIn)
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
	sign := map[eventlog.Status]string{eventlog.OK: "✓", eventlog.Pending: "◐"}[row.Status]
	when := row.Time.Local().Format(time.TimeOnly)
	paintTwoLines(p, widget.Styled(cmp.Or(sign, "✗"), widget.Code.In(outcomeColor(row))), row.Name, when, row.Summary)
}

// paintTwoLines draws a row with a sign, a title and a note, and a second line under the title.
func paintTwoLines(p *widget.Painter, sign widget.Span, title, note, second string) {
	top, height := p.Top, p.Height
	p.Top, p.Height = top+3, 18
	p.Spans(12, 30, sign)
	p.Text(30, p.TextRight(p.Width-14, note, widget.Small)-6, title, widget.Style{})
	p.Top += 17
	p.Text(30, p.Width-14, second, widget.Style{Color: widget.Muted, Size: 12})
	p.Top, p.Height = top, height
}
