package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/config"
	"mcploupe/app/connection"
	"mcploupe/app/source"
	"mcploupe/app/target"
	"mcploupe/views/widget"
)

const (
	linePlaceholder  = "Server command, URL or mcpServers JSON"
	localPlaceholder = "Paste your server's command, URL or mcpServers JSON here"
)

// connectionBar is the command or URL at the top of the window, with its buttons.
type connectionBar struct {
	w    *window
	view fyne.CanvasObject

	transport            *widget.Label
	line                 *widget.Entry
	trace, watch         *widget.Button
	asClient             *widget.Button
	options, start, stop *widget.Button
	// filledFrom and filledLine are what the field was last filled with. The user's edits stay until they change.
	filledFrom *app.Entry
	filledLine string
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
	w.acceptSnippets(b.line)
	b.trace = widget.NewButton("Trace listeners", widget.Chip, w.onEntry(w.toggleTracing))
	b.trace.SetTip("Restart the server, and record the listeners, middleware and handlers inside it")
	b.watch = widget.NewButton("Watch", widget.Chip, w.onClient(w.showWatch))
	b.watch.SetTip("Restart the server when its code changes, and repeat the last call if that is safe")
	b.asClient = widget.NewButton("Connect as this client", widget.Plain, w.onEntry(w.connectAsClient))
	b.asClient.SetTip("Connect to the server as the recorded client did, and compare the catalog with the default client's")
	b.options = widget.NewButton("Options", widget.Plain, w.showOptions)
	b.start = widget.NewButton("Connect", widget.Plain, b.connect)
	b.stop = widget.NewButton("Disconnect", widget.Plain, func() { w.app.Current.Client.Connection.Disconnect() })
	palette := widget.NewButton("Go to anything", widget.Field, w.showCommandPalette).WithHint(shortcutText("K"))
	row := widget.Row(widget.Gap,
		widget.WithMinSize(52, 0, b.transport),
		widget.Grow(b.line),
		b.trace, b.watch, b.asClient, b.options, b.start, b.stop,
		widget.WithMinSize(170, 0, palette),
	)
	b.view = widget.WithBackground(widget.Chrome, widget.Pad(6, 12, row))
	return b
}

func (b *connectionBar) takeFocus() {
	b.w.focus(b.line)
	b.line.SelectAll()
}

func (b *connectionBar) refresh() {
	entry := b.w.app.Current
	line := ""
	if entry != nil {
		line = entry.Line()
	}
	if entry != b.filledFrom || line != b.filledLine {
		b.filledFrom = entry
		b.filledLine = line
		b.line.SetTextSilently(line)
		b.w.welcome.line.SetTextSilently("")
	}
	edited := b.line.Text != line

	placeholder := linePlaceholder
	if entry != nil && entry.Kind() == source.KindLocal {
		placeholder = localPlaceholder
	}
	b.line.SetPlaceHolder(placeholder)
	b.transport.Set(widget.Badge(b.transportName(entry, edited), widget.Foreground))
	b.refreshButtons(entry, edited)
}

func (b *connectionBar) transportName(entry *app.Entry, edited bool) string {
	if entry != nil && entry.Kind() != source.KindClient && !edited {
		return string(entry.Kind())
	}
	if _, isURL := target.AsURL(b.line.Text); isURL {
		return "HTTP"
	}
	return "stdio"
}

func (b *connectionBar) refreshButtons(entry *app.Entry, edited bool) {
	state := connection.Disconnected
	var watching, canWatch bool
	if entry != nil && entry.Client != nil {
		state = entry.State()
		watching = entry.Client.Reloader.Folder() != ""
		canWatch = entry.Client.Settings.Target.Command != ""
	}
	live := state == connection.Connected || state == connection.Connecting
	readOnly := entry != nil && entry.Client == nil

	startText := "Connect"
	restartsTap := entry != nil && entry.CanRestartTap()
	if (live || restartsTap) && !edited {
		startText = "Restart"
	}
	b.start.Set(startText, false)
	widget.SetVisible(b.start, !readOnly || restartsTap || edited)

	stopText := "Disconnect"
	if state == connection.Connecting {
		stopText = "Cancel"
	}
	b.stop.Set(stopText, false)
	widget.SetVisible(b.stop, live)

	canTrace := entry != nil && entry.CanTrace()
	b.trace.Set(b.trace.Text, canTrace && entry.Client.Settings.Target.Trace)
	widget.SetVisible(b.trace, canTrace)
	b.watch.Set(b.watch.Text, watching)
	widget.SetVisible(b.watch, watching || canWatch)
	widget.SetVisible(b.options, !readOnly)
	widget.SetVisible(b.asClient, readOnly && !edited)
}

func (b *connectionBar) connect() {
	if entry := b.w.app.Current; entry != nil && entry.CanRestartTap() && b.line.Text == entry.Line() {
		b.w.app.RestartTap(entry)
		return
	}
	if config.IsSnippet(b.line.Text) {
		imported := b.w.importSnippet(b.line.Text)
		if imported {
			b.line.SetText(b.filledLine)
		}
		return
	}
	if err := b.w.app.ConnectLine(b.line.Text); err != nil {
		b.w.app.UI.Report("Invalid command or URL", err)
		return
	}
	b.filledLine = "" // show the line as it was understood
	b.w.refresh()
}
