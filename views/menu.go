package views

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"mcploupe/app"
	"mcploupe/app/export"
	"mcploupe/app/jump"
	"mcploupe/app/source"
	"mcploupe/app/workspace"
)

const goToAnything = "Go to anything…"

// withKey gives an item a Ctrl shortcut. Only the main menu's shortcuts fire while a text field has the focus.
func withKey(label string, key fyne.KeyName, action func()) *fyne.MenuItem {
	shortcut := &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
	return &fyne.MenuItem{Label: label, Action: action, Shortcut: shortcut}
}

// withPlainKey only shows a key beside an item. typedKey handles it.
func withPlainKey(label string, key fyne.KeyName, action func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Action: action, Shortcut: &desktop.CustomShortcut{KeyName: key}}
}

func (w *window) mainMenu() *fyne.MainMenu {
	menus := []*fyne.Menu{w.fileMenu(), w.serverMenu(), w.debugMenu(), w.viewMenu(), w.goMenu(), w.helpMenu()}
	for _, menu := range menus {
		for _, item := range menu.Items {
			if item.Action != nil {
				item.Action = w.afterEdits(item.Action)
			}
		}
	}
	return fyne.NewMainMenu(menus...)
}

func (w *window) setMainMenu() {
	menu := w.mainMenu()
	menus := menu.Items
	if runtime.GOOS == "darwin" {
		menu.Items = forMacOS(menus)
	}
	w.native.SetMainMenu(menu)
	// An item has one shortcut. Fyne has built the bar by now, so the last menu only adds keys.
	menus = append(menus, fyne.NewMenu("", w.plusKeys()...))
	menu.Items = menus
}

// shownMenus are the menus of the menu bar.
func (w *window) shownMenus() []*fyne.Menu {
	menus := w.native.MainMenu().Items
	return menus[:len(menus)-1]
}

// plusKeys are the ways in which keyboards type Ctrl and +.
func (w *window) plusKeys() []*fyne.MenuItem {
	const ctrl = fyne.KeyModifierShortcutDefault
	return []*fyne.MenuItem{
		{Action: w.zoomIn, Shortcut: &desktop.CustomShortcut{KeyName: fyne.KeyPlus, Modifier: ctrl}},
		{Action: w.zoomIn, Shortcut: &desktop.CustomShortcut{KeyName: fyne.KeyEqual, Modifier: ctrl | fyne.KeyModifierShift}},
	}
}

func (w *window) fileMenu() *fyne.Menu {
	quit := withKey("Quit", fyne.KeyQ, w.quitUnlessDrafts)
	quit.IsQuit = true
	return fyne.NewMenu("File",
		withKey("Add server", fyne.KeyN, w.unlessDialog(w.addServer)),
		withKey("Import server…", fyne.KeyI, w.unlessDialog(w.showImport)),
		fyne.NewMenuItem("Open saved calls…", w.unlessDialog(w.openCalls)),
		fyne.NewMenuItemSeparator(),
		withKey("Open capture…", fyne.KeyO, w.openCapture),
		fyne.NewMenuItem("Browse past captures…", w.unlessDialog(w.showArchive)),
		withKey("Save capture…", fyne.KeyS, w.saveCapture),
		fyne.NewMenuItem("Compare with an earlier capture…", w.onEntry(w.showDiff)),
		fyne.NewMenuItem("Replay capture as a server", w.onEntry(w.app.Replay)),
		fyne.NewMenuItem("Export as HAR…", w.exportAs("capture.har", export.HAR)),
		fyne.NewMenuItem("Export as OTLP…", w.exportAs("spans.json", export.OTLP)),
		fyne.NewMenuItem("Send to an OpenTelemetry collector…", w.onEntry(w.showSendSpans)),
		fyne.NewMenuItemSeparator(),
		quit,
	)
}

func (w *window) serverMenu() *fyne.Menu {
	return fyne.NewMenu("Server",
		withKey("Run", fyne.KeyReturn, w.run),
		withPlainKey("Cancel call", fyne.KeyEscape, w.escape),
		withKey("Save call…", fyne.KeyD, w.onPage((*page).saveCall)),
		fyne.NewMenuItem("Run saved calls", w.onClient(func(client *app.Client) {
			w.page().show(paneCalls)
			client.Calls.RunAll()
		})),
		fyne.NewMenuItemSeparator(),
		withKey("Restart", fyne.KeyR, w.restart),
		fyne.NewMenuItem("Restart when the code changes…", w.onClient(w.showWatch)),
		fyne.NewMenuItem("Edit client profile…", w.unlessDialog(func() { w.showOptionsAt(tabClient) })),
		fyne.NewMenuItem("Connect as the recorded client", w.onEntry(w.connectAsClient)),
		fyne.NewMenuItem("Disconnect", w.onClient(func(client *app.Client) { client.Connection.Disconnect() })),
		fyne.NewMenuItem("Connection options…", w.unlessDialog(w.showOptions)),
		fyne.NewMenuItem("Edit configuration variables…", w.onClient(func(client *app.Client) { client.Connection.EditVariables() })),
		fyne.NewMenuItem("Copy configuration…", w.showingConfig(app.Direct)),
		fyne.NewMenuItem("Inspect client traffic…", w.showingConfig(app.ThroughTap)),
		fyne.NewMenuItem("Debug with a coding agent…", w.showingConfig(app.ThroughDebugger)),
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Rename server…", w.onClient(func(client *app.Client) { w.showRenameServer(client.Settings) })),
		withKey("Close", fyne.KeyW, w.onEntry(w.app.CloseEntry)),
		fyne.NewMenuItem("Remove server…", w.onClient(func(client *app.Client) { w.showRemoveServer(client.Settings) })),
	)
}

func (w *window) debugMenu() *fyne.Menu {
	return fyne.NewMenu("Debug",
		fyne.NewMenuItem("Trace listeners", w.onEntry(w.toggleTracing)),
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("Start local server", w.unlessDialog(w.app.ShowLocal)),
		fyne.NewMenuItem("Stop local server", w.onLocal(func(_ *source.Local, entry *app.Entry) { w.app.CloseEntry(entry) })),
		fyne.NewMenuItem("Serve over HTTP", w.onLocal(func(local *source.Local, _ *app.Entry) { local.ToggleHTTP() })),
		fyne.NewMenuItemSeparator(),
		withPlainKey("Continue", fyne.KeyF8, w.onPaused(w.continuePaused)),
		withPlainKey("Step to the next listener", fyne.KeyF10, w.onPaused(w.stepPaused)),
		fyne.NewMenuItem("Step to the response", w.onPaused(w.stepToResponse)),
		fyne.NewMenuItem("Continue all", w.unlessDialog(w.continueAll)),
		fyne.NewMenuItem("Edit paused message", w.onPaused(w.editPaused)),
		fyne.NewMenuItem("Respond to paused request…", w.onPaused(w.showRespond)),
		fyne.NewMenuItem("Fail paused message…", w.onPaused(w.showFailPaused)),
	)
}

func (w *window) goMenu() *fyne.Menu {
	items := []*fyne.MenuItem{
		withKey(goToAnything, fyne.KeyK, w.unlessDialog(w.showCommandPalette)),
		withKey("Search this pane", fyne.KeyF, w.search),
		withKey("Go to the connection bar", fyne.KeyL, w.unlessDialog(w.bar.takeFocus)),
		withKey("Go to the result", fyne.KeyG, w.onResult((*resultView).goToResult)),
		withKey("Filter the result with jq", fyne.KeyU, w.onResult((*resultView).openFilter)),
		withKey("Filter the event log", fyne.KeyE, w.onPage((*page).searchLog)),
		fyne.NewMenuItemSeparator(),
	}
	for _, spec := range paneTable() {
		show := w.onPage(func(p *page) { p.show(spec.name) })
		if spec.key != "" {
			items = append(items, withKey(spec.name, spec.key, show))
		} else if spec.name != paneLog {
			items = append(items, fyne.NewMenuItem(spec.name, show))
		}
	}
	return fyne.NewMenu("Go", items...)
}

func (w *window) viewMenu() *fyne.Menu {
	maximize := fyne.NewMenuItem("Maximize or restore the pane", w.unlessDialog(w.maximizer.toggle))
	maximize.Shortcut = maximizeShortcut(runtime.GOOS)
	return fyne.NewMenu("View",
		fyne.NewMenuItem("Variables…", w.unlessDialog(w.showVariableList)),
		fyne.NewMenuItemSeparator(),
		maximize,
		withKey("Hide or show the event log", fyne.KeyJ, w.unlessDialog(w.toggleLog)),
		fyne.NewMenuItem("Clear the event log", w.onPage(func(p *page) { p.log.clear() })),
		fyne.NewMenuItemSeparator(),
		withKey("Larger text", fyne.KeyEqual, w.zoomIn),
		withKey("Smaller text", fyne.KeyMinus, w.zoomOut),
		withKey("Normal text size", fyne.Key0, func() { w.setZoom(0) }),
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem("System theme", func() { w.setAppearance(workspace.SystemAppearance) }),
		fyne.NewMenuItem("Light theme", func() { w.setAppearance(workspace.LightAppearance) }),
		fyne.NewMenuItem("Dark theme", func() { w.setAppearance(workspace.DarkAppearance) }),
	)
}

func (w *window) helpMenu() *fyne.Menu {
	return fyne.NewMenu("Help",
		fyne.NewMenuItem("Keyboard shortcuts", w.unlessDialog(w.showShortcuts)),
		fyne.NewMenuItem("Filter syntax", w.unlessDialog(w.showFilterSyntax)),
		fyne.NewMenuItem("About", w.unlessDialog(w.showAbout)),
	)
}

// commandChoices returns the menu's items for the command palette.
func (w *window) commandChoices() []jump.Choice {
	var choices []jump.Choice
	for _, menu := range w.shownMenus() {
		for _, item := range menu.Items {
			if item.Action != nil && item.Label != goToAnything {
				choices = append(choices, jump.Choice{Name: strings.TrimSuffix(item.Label, "…"), Kind: "command", Do: item.Action})
			}
		}
	}
	return choices
}
