package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/target"
	"mcploupe/views/widget"
)

const linePlaceholder = "A server's command line, or its URL"

type connectionBar struct {
	w    *window
	view fyne.CanvasObject

	transport            *widget.Label
	line                 *widget.Entry
	options, start, stop *widget.Button
	watch                *widget.Button
	// shown is what the line was last filled from. The user's edits stay until that changes.
	shown struct {
		server *app.Server
		line   string
	}
}

func newConnectionBar(w *window) *connectionBar {
	b := &connectionBar{w: w, transport: widget.NewLabel()}
	b.line = widget.NewEntry(linePlaceholder, func(text string) {
		if w.app.Current == nil {
			w.welcome.line.SetTextSilently(text)
		}
		b.refresh()
	}).Mono()
	b.line.OnEnter = b.connect
	b.options = widget.NewButton("Options", widget.Plain, w.showOptions)
	b.start = widget.NewButton("Connect", widget.Plain, b.connect)
	b.stop = widget.NewButton("Disconnect", widget.Plain, func() { w.app.Current.Disconnect() })
	b.watch = widget.NewButton("Watch", widget.Chip, w.onSaved(w.showWatch))
	jump := widget.NewButton("Go to anything", widget.Field, w.showJump).WithHint(shortcutText("K"))
	row := widget.Row(widget.Gap, widget.WithMinSize(52, 0, b.transport), widget.Grow(b.line), b.watch, b.options, b.start, b.stop, widget.WithMinSize(170, 0, jump))
	b.view = widget.WithBackground(widget.Chrome, widget.Pad(6, 12, row))
	return b
}

func (b *connectionBar) takeFocus() {
	b.w.focus(b.line)
	b.line.SelectAll()
}

func (b *connectionBar) refresh() {
	server, line, state := b.w.app.Current, "", app.Disconnected
	if server != nil {
		line, state = server.ShownLine(), server.State
	}
	if server != b.shown.server || line != b.shown.line {
		b.shown.server, b.shown.line = server, line
		b.line.SetTextSilently(line)
		b.w.welcome.line.SetTextSilently("")
	}

	transport := "stdio"
	if _, isAddress := target.AsURL(b.line.Text); isAddress {
		transport = "HTTP"
	}
	if state == app.Recorded && b.line.Text == line {
		transport = map[bool]string{true: "file", false: "tap"}[server.Tap == nil]
	}
	placeholder, local := linePlaceholder, server != nil && server.Local != nil
	if local {
		placeholder = "To connect a server of your own, paste its command line or URL here"
	}
	if local && b.line.Text == "" {
		transport = "local"
	}
	b.line.SetPlaceHolder(placeholder)
	b.transport.Set(widget.Badge(transport, widget.Foreground))

	live, edited := state == app.Connected || state == app.Connecting, b.line.Text != line
	start, stop := "Connect", "Disconnect"
	if live && !edited {
		start = "Restart"
	}
	if state == app.Connecting {
		stop = "Cancel"
	}
	b.start.Set(start, false)
	b.stop.Set(stop, false)
	widget.SetVisible(b.stop, live)
	b.watch.Set(b.watch.Text, server != nil && server.Watched() != "")
	widget.SetVisible(b.watch, b.watch.On || server != nil && server.Target.Command != "")
	widget.SetVisible(b.start, state != app.Recorded || edited)
	widget.SetVisible(b.options, state != app.Recorded)
}

func (b *connectionBar) connect() {
	if err := b.w.app.ConnectLine(b.line.Text); err != nil {
		b.w.app.Report("There is nothing to connect to", err)
		return
	}
	b.shown.line = "" // so that the line is shown as it was understood
	b.w.refresh()
}

// shortcutText names a key with Ctrl, or with Cmd on macOS.
func shortcutText(key string) string {
	if fyne.KeyModifierShortcutDefault == fyne.KeyModifierSuper {
		return "Cmd+" + key
	}
	return "Ctrl+" + key
}
