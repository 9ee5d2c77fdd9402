package views

import (
	"bytes"
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app/connection"
	"mcploupe/app/listing"
	"mcploupe/app/runs"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// serverPane has the server's details from the handshake, and a form to send it any request.
type serverPane struct {
	page       *page
	connection *connection.Connection
	custom     *runs.Custom
	view       fyne.CanvasObject

	details *fyne.Container
	// handshake is the result that details was built from.
	handshake    []byte
	logLevel     *widget.Button
	roots        *textEditor
	instructions *widget.MarkdownView

	method *widget.Entry
	params *textEditor
	// resolved says what the variables in params stand for.
	resolved *widget.Text
	result   *resultView
}

func newServerPane(page *page) pane {
	s := &serverPane{
		page:         page,
		connection:   page.client.Connection,
		custom:       page.client.Custom,
		details:      widget.Slot(),
		resolved:     newNote(),
		instructions: widget.NewMarkdownView(widget.Style{}, page.w.showLink),
		result:       newResultView(page),
	}
	s.logLevel = widget.NewMenuButton("", widget.Plain, s.logLevelMenu)
	s.roots = page.w.newEditor("Folders that the server may use, one per line", widget.Monospace, 1, 4, func(string) {})
	s.roots.SetTextSilently(strings.Join(page.client.Settings.Target.Roots, "\n"))
	s.roots.OnEnter = s.setRoots
	s.view = page.w.sideBySide("server", 0.5, [2]float32{280, 320}, s.details, s.requestForm())
	return s
}

func (s *serverPane) requestForm() fyne.CanvasObject {
	saveDraft := func(string) {
		s.custom.SaveDraft(s.method.Text, s.params.Content())
		s.page.w.app.UI.Changed()
	}
	s.method = widget.NewEntry("Method, such as tools/list", saveDraft).Mono()
	s.method.OnEnter = s.run
	s.params = s.page.w.newJSONEditor("Params as a JSON object (optional)", 3, 8, saveDraft)
	method, params := s.custom.Draft()
	s.method.SetTextSilently(method)
	s.params.setTextSilently(params)

	send := widget.NewButton("Send", widget.Primary, s.run).WithHint(shortcutText("Enter"))
	form := widget.Column(widget.Gap,
		label("Custom request", widget.Strong),
		widget.Row(widget.Gap, widget.Grow(s.method), send),
		s.params.view,
		s.resolved,
	)
	return widget.Column(0, widget.Pad(widget.Gap, 12, form), widget.Separator(), widget.Grow(s.result.view))
}

func (s *serverPane) logLevelMenu() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, level := range schema.LogLevels() {
		items = append(items, fyne.NewMenuItem(string(level), func() { s.connection.SetLogLevel(level) }))
	}
	return items
}

func (s *serverPane) object() fyne.CanvasObject { return s.view }

func (s *serverPane) refresh() {
	s.logLevel.Set("Log level: "+cmp.Or(string(s.connection.Settings.LogLevel), "not set"), false)
	s.result.show(s.custom.Runs, nil)
	showResolved(s.resolved, s.page.w.app.Variables.Describe(s.params.Content()), "")
	if !bytes.Equal(s.connection.Info.Raw, s.handshake) || len(s.details.Objects) == 0 {
		s.handshake = s.connection.Info.Raw
		s.page.w.replace(s.details, s.describe())
	}
}

func (s *serverPane) describe() fyne.CanvasObject {
	info := s.connection.Info
	if info.Raw == nil {
		return widget.Column(0, widget.Pad(10, 11, label("Connect to see the server's details.", widget.Secondary)))
	}
	section := func(title string, value fyne.CanvasObject) fyne.CanvasObject {
		return widget.Column(0, label(title, widget.Small), value)
	}
	controls := widget.Row(widget.Gap)
	version := string(info.Revision)
	if info.Revision.Stateless() {
		version += " (stateless)"
	} else {
		controls.Add(widget.NewButton("Ping", widget.Plain, func() { s.custom.Send(schema.MethodPing, "") }))
	}
	if info.Capabilities.Logging != nil {
		controls.Add(s.logLevel)
	}
	name := widget.Column(0,
		label(s.page.entry.Name(), widget.Heading),
		widget.NewText(human.Line(info.Info.Name+" "+info.Info.Version, 200), widget.Secondary),
	)
	capabilities := cmp.Or(strings.Join(listing.Capabilities(info), "  ·  "), "none")
	remark := setMarkdown(s.instructions, s.page.entry.Secrets.Text(cmp.Or(info.Instructions, "none")))
	details := widget.Column(widget.Gap,
		widget.Row(widget.Gap, widget.Grow(name), controls),
		section("PROTOCOL VERSION", paragraph(version+" · "+s.connection.Settings.Target.TransportName(info))),
		section("CAPABILITIES", paragraph(human.Cut(capabilities, 600))),
		section("ROOTS", widget.Row(widget.Gap, widget.Grow(s.roots.view), widget.NewButton("Set roots", widget.Plain, s.setRoots))),
		widget.Row(widget.Gap, widget.Grow(label("INSTRUCTIONS", widget.Small)), s.instructions.Switch),
		widget.NewText(remark, noteStyle),
	)
	// The negative gap cancels the padding between the title and the viewer.
	return widget.Column(-10, widget.Pad(widget.Gap, 11, details), widget.Grow(s.instructions.View))
}

func (s *serverPane) setRoots() { s.connection.SetRoots(s.roots.Content()) }

func (s *serverPane) editRequest(method, params string) {
	s.method.SetTextSilently(human.Cut(method, widget.MaxEntryBytes))
	s.params.setTextSilently(params)
	s.page.w.focus(s.method)
}

func (s *serverPane) run() {
	if strings.TrimSpace(s.method.Text) == "" {
		s.page.w.focus(s.method)
		return
	}
	s.custom.Send(s.method.Text, s.params.Content())
	s.page.showNewest()
}

func (s *serverPane) search() {
	if s.handshake != nil {
		s.instructions.Find()
	}
}

func (s *serverPane) runs() *runs.History { return s.custom.Runs }
