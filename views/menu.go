package views

import (
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mcploupe/app"
	"mcploupe/app/export"
	"mcploupe/app/workspace"
)

// withKey gives an item a Ctrl shortcut. Only those of the main menu fire while an entry has the focus.
func withKey(label string, key fyne.KeyName, action func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Action: action, Shortcut: &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}}
}

// withPlainKey only shows a key, which typedKey handles.
func withPlainKey(label string, key fyne.KeyName, action func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Action: action, Shortcut: &desktop.CustomShortcut{KeyName: key}}
}

func (w *window) mainMenu() *fyne.MainMenu {
	quit := withKey("Quit", fyne.KeyQ, w.quit)
	quit.IsQuit = true
	separator := fyne.NewMenuItemSeparator

	view := []*fyne.MenuItem{
		withKey("Go to anything…", fyne.KeyK, w.unlessDialog(w.showJump)),
		withKey("Search this pane", fyne.KeyF, w.search),
		withKey("Go to the connection bar", fyne.KeyL, w.unlessDialog(w.bar.takeFocus)),
		withKey("Filter the event log", fyne.KeyE, w.onPage((*serverPage).searchLog)),
		separator(),
	}
	for i, name := range paneNames {
		view = append(view, withKey(name, fyne.KeyName(strconv.Itoa(i+1)), w.onPage(func(page *serverPage) { page.show(name) })))
	}
	view = append(view, separator(),
		fyne.NewMenuItem("Theme of the system", func() { w.setAppearance(workspace.SystemAppearance) }),
		fyne.NewMenuItem("Light theme", func() { w.setAppearance(workspace.LightAppearance) }),
		fyne.NewMenuItem("Dark theme", func() { w.setAppearance(workspace.DarkAppearance) }))

	return fyne.NewMainMenu(
		fyne.NewMenu("File",
			withKey("Add a server", fyne.KeyN, w.unlessDialog(w.addServer)),
			withKey("Import a server…", fyne.KeyI, w.unlessDialog(w.showImport)),
			fyne.NewMenuItem("Open saved calls…", w.unlessDialog(w.openCalls)),
			separator(),
			withKey("Open a capture…", fyne.KeyO, w.openCapture),
			withKey("Save the capture…", fyne.KeyS, w.saveCapture),
			fyne.NewMenuItem("Compare with an earlier capture…", w.onPage(w.showDiff)),
			fyne.NewMenuItem("Replay the capture as a server", w.onPage(func(page *serverPage) { w.app.Replay(page.server) })),
			fyne.NewMenuItem("Export as HAR…", w.exportAs("capture.har", export.HAR)),
			fyne.NewMenuItem("Export as OTLP…", w.exportAs("spans.json", export.OTLP)),
			fyne.NewMenuItem("Send to an OpenTelemetry collector…", w.onPage(w.showSendSpans)),
			separator(), quit),
		fyne.NewMenu("Server",
			withKey("Run", fyne.KeyReturn, w.run),
			withPlainKey("Cancel the call", fyne.KeyEscape, w.escape),
			withKey("Save the call…", fyne.KeyD, w.onPage((*serverPage).saveCall)),
			fyne.NewMenuItem("Run the saved calls", w.onSaved(func(server *app.Server) {
				w.page().show(paneCalls)
				server.RunCalls("")
			})),
			separator(),
			withKey("Restart", fyne.KeyR, w.restart),
			fyne.NewMenuItem("Restart when the code changes…", w.onSaved(w.showWatch)),
			fyne.NewMenuItem("Disconnect", w.onPage(func(page *serverPage) { page.server.Disconnect() })),
			fyne.NewMenuItem("Connection options…", w.unlessDialog(w.showOptions)),
			fyne.NewMenuItem("Enter its variables again…", w.onSaved((*app.Server).AskAgain)),
			fyne.NewMenuItem("Copy as a configuration…", w.onSaved(func(server *app.Server) { w.showExport(server, false) })),
			fyne.NewMenuItem("Put a tap before it…", w.onSaved(func(server *app.Server) { w.showExport(server, true) })),
			separator(),
			withKey("Close", fyne.KeyW, w.onPage(func(page *serverPage) { w.app.Remove(page.server) })),
			fyne.NewMenuItem("Forget this server…", w.onSaved(w.showForget))),
		fyne.NewMenu("Debug",
			fyne.NewMenuItem("Start the local server", w.unlessDialog(w.app.ShowLocal)),
			fyne.NewMenuItem("Stop the local server", w.onLocal(w.app.Remove)),
			fyne.NewMenuItem("Open or close its port", w.onLocal(func(server *app.Server) { server.Local.TogglePort() })),
			separator(),
			withPlainKey("Continue", fyne.KeyF8, w.onHold((*app.Hold).Continue)),
			withPlainKey("Step to the next listener", fyne.KeyF10, w.onHold((*app.Hold).Step)),
			fyne.NewMenuItem("Edit the held message…", w.onHold(w.showHoldEditor)),
			fyne.NewMenuItem("Fail the held message…", w.onHold(w.showHoldFailure))),
		fyne.NewMenu("View", view...),
		fyne.NewMenu("Help", fyne.NewMenuItem("About", w.unlessDialog(w.showAbout))),
	)
}

// commands returns the menu's items as places that Ctrl+K can go to.
func (w *window) commands() (commands []app.Destination) {
	for _, menu := range w.native.MainMenu().Items {
		for _, item := range menu.Items {
			if item.Action != nil && !strings.HasPrefix(item.Label, "Go to anything") {
				commands = append(commands, app.Destination{Name: strings.TrimSuffix(item.Label, "…"), Kind: "command", Do: item.Action})
			}
		}
	}
	return commands
}

func (w *window) unlessDialog(action func()) func() {
	return func() {
		if w.topDialog() == nil {
			action()
		}
	}
}

func (w *window) onPage(action func(*serverPage)) func() {
	return w.unlessDialog(func() {
		if page := w.page(); page != nil {
			action(page)
		}
	})
}

// onSaved is for what cannot be done with a capture.
func (w *window) onSaved(action func(*app.Server)) func() {
	return w.onPage(func(page *serverPage) {
		if page.server.State != app.Recorded {
			action(page.server)
		}
	})
}

func (w *window) onLocal(action func(*app.Server)) func() {
	return w.unlessDialog(func() {
		if server := w.app.LocalServer(); server != nil {
			action(server)
		}
	})
}

func (w *window) typedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeyEscape:
		w.escape()
	case fyne.KeyF8:
		w.onHold((*app.Hold).Continue)()
	case fyne.KeyF10:
		w.onHold((*app.Hold).Step)()
	}
}

func (w *window) escape() {
	if dialog := w.topDialog(); dialog != nil {
		dialog.OnEscape()
	} else if page := w.page(); page != nil {
		page.cancel()
	}
}

func (w *window) run() {
	switch dialog, page := w.topDialog(), w.page(); {
	case dialog != nil && dialog.OnSubmit != nil:
		dialog.OnSubmit()
	case dialog != nil:
	case page == nil || w.native.Canvas().Focused() == w.bar.line && w.bar.line.Text != page.server.ShownLine():
		w.bar.connect()
	default:
		page.pane().run()
	}
}

// restart works over the error dialog too, which is where it is most wanted.
func (w *window) restart() {
	if len(w.dialogs) > 0 {
		w.dialogs[0].OnEscape()
	}
	w.bar.connect()
}

func (w *window) search() {
	focused := w.native.Canvas().Focused()
	if viewer, ok := focused.(interface{ Find() }); ok {
		viewer.Find()
		return
	}
	w.onPage(func(page *serverPage) {
		if focused == page.log.list || focused == page.log.filter {
			page.log.search()
		} else {
			page.pane().search()
		}
	})()
}

func (w *window) addServer() {
	w.app.Select(nil)
	w.refresh()
	w.focus(w.welcome.line)
}
