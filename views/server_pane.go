package views

import (
	"bytes"
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/document"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// serverPane has what a server says of itself, and a box to send it any request.
type serverPane struct {
	page *serverPage
	view fyne.CanvasObject

	facts        *fyne.Container
	said         []byte
	level        *widget.Button
	roots        *widget.Entry
	instructions *widget.Viewer

	method *widget.Entry
	params *bigEntry
	result *resultView
}

func newServerPane(page *serverPage) *serverPane {
	s := &serverPane{page: page, facts: widget.Slot(), instructions: widget.NewViewer(widget.Style{}), result: newResultView(page)}
	s.level = widget.NewMenuButton("", widget.Plain, func() (items []*fyne.MenuItem) {
		for _, level := range schema.LogLevels() {
			items = append(items, fyne.NewMenuItem(string(level), func() { page.server.SetLogLevel(level) }))
		}
		return items
	})
	s.roots = widget.NewEntry("Folders that the server may work in, one on each line", nil).Mono().Lines(1, 4)
	s.roots.SetTextSilently(strings.Join(page.server.Target.Roots, "\n"))
	s.roots.OnEnter = s.setRoots
	s.method = widget.NewEntry("A method, such as tools/list", s.keep).Mono()
	s.method.OnEnter = s.run
	s.params = newBigEntry(page.w, "Its params as a JSON object, if it has any", s.keep).code(3, 10)
	method, params := page.server.Composed()
	s.method.SetTextSilently(method)
	s.params.put(params)
	send := widget.NewButton("Send", widget.Primary, s.run).WithHint(shortcutText("Enter"))
	box := widget.Column(widget.Gap, widget.NewLabel(widget.Styled("Send any request", widget.Strong)), widget.Row(widget.Gap, widget.Grow(s.method), send), s.params.view)
	sender := widget.Column(0, widget.Pad(widget.Gap, 12, box), widget.Separator(), widget.Grow(s.result.view))
	s.view = page.w.split(widget.SplitOptions{Name: "server", Default: 0.5, MinSizes: [2]float32{280, 320}}, s.facts, sender)
	return s
}

func (s *serverPane) object() fyne.CanvasObject { return s.view }

func (s *serverPane) refresh() {
	server := s.page.server
	s.level.Set("Log level: "+cmp.Or(string(server.LogLevel), "not set"), false)
	s.result.show(&server.Sent, nil)
	if !bytes.Equal(server.Info.Raw, s.said) || len(s.facts.Objects) == 0 {
		s.said = server.Info.Raw
		s.page.w.replace(s.facts, s.describe(server))
	}
}

func (s *serverPane) describe(server *app.Server) fyne.CanvasObject {
	info := server.Info
	if info.Raw == nil {
		return widget.Column(0, widget.Pad(10, 11, widget.NewLabel(widget.Styled("What the server says of itself appears here.", widget.Secondary))))
	}
	fact := func(name string, value fyne.CanvasObject) fyne.CanvasObject {
		return widget.Column(0, widget.NewLabel(widget.Styled(name, widget.Small)), value)
	}
	era := ", by handshake"
	controls := widget.Row(widget.Gap)
	if info.Revision.Stateless() {
		era = ", with no session"
	} else {
		controls.Add(widget.NewButton("Ping", widget.Plain, func() { server.Send(schema.MethodPing, "") }))
	}
	if info.Capabilities.Logging != nil {
		controls.Add(s.level)
	}
	facts := widget.Column(widget.Gap,
		widget.Row(widget.Gap, widget.Grow(widget.Column(0,
			widget.NewLabel(widget.Styled(server.Name, widget.Heading)),
			widget.NewText(human.Line(info.Info.Name+" "+info.Info.Version, 200), widget.Secondary))), controls),
		fact("REVISION", widget.NewText(string(info.Revision)+era+", over "+server.Target.TransportName(info), widget.Style{})),
		fact("CAPABILITIES", widget.NewText(human.Cut(cmp.Or(strings.Join(app.Capabilities(info), "  ·  "), "none"), 600), widget.Style{})),
		fact("ROOTS", widget.Row(widget.Gap, widget.Grow(s.roots), widget.NewButton("Set", widget.Plain, s.setRoots))),
		widget.NewLabel(widget.Styled("INSTRUCTIONS", widget.Small)))
	s.instructions.SetDocument(document.Plain(server.Secrets.Text(cmp.Or(info.Instructions, "none"))))
	return widget.Column(-10, widget.Pad(widget.Gap, 11, facts), widget.Grow(s.instructions.View))
}

func (s *serverPane) keep(string) { s.page.server.Compose(s.method.Text, s.params.text) }

func (s *serverPane) setRoots() { s.page.server.SetRoots(s.roots.Text) }

func (s *serverPane) compose(method, params string) {
	s.method.SetTextSilently(human.Cut(method, widget.MaxEntryBytes))
	s.params.put(params)
	s.page.w.focus(s.method)
}

func (s *serverPane) run() {
	if strings.TrimSpace(s.method.Text) == "" {
		s.page.w.focus(s.method)
		return
	}
	s.page.server.Send(s.method.Text, s.params.text)
	s.page.showNewest()
}

func (s *serverPane) search() {
	if s.said != nil {
		s.instructions.Find()
	}
}

func (s *serverPane) runs() *app.Runs { return &s.page.server.Sent }
