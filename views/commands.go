package views

import (
	"errors"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/debugger"
	"mcploupe/app/source"
)

// The on… functions wrap an action so that it runs only when its subject exists and no dialog is open.

func (w *window) onPage(action func(*page)) func() {
	return w.unlessDialog(func() {
		if page := w.page(); page != nil {
			action(page)
		}
	})
}

func (w *window) onEntry(action func(*app.Entry)) func() {
	return w.onPage(func(p *page) { action(p.entry) })
}

func (w *window) onClient(action func(*app.Client)) func() {
	return w.onPage(func(p *page) {
		if p.client != nil {
			action(p.client)
		}
	})
}

func (w *window) onLocal(action func(*source.Local, *app.Entry)) func() {
	return w.unlessDialog(func() {
		if local, entry := w.app.Local(); local != nil {
			action(local, entry)
		}
	})
}

func (w *window) onPaused(action func(*debugger.Paused)) func() {
	return w.unlessDialog(func() {
		if paused := w.currentPaused(); paused != nil {
			action(paused)
			w.refresh()
		}
	})
}

// typedKey handles the keys without Ctrl, which the main menu does not get.
func (w *window) typedKey(key *fyne.KeyEvent) {
	switch key.Name {
	case fyne.KeyEscape:
		w.escape()
	case fyne.KeyF8:
		w.onPaused(w.continuePaused)()
	case fyne.KeyF10:
		w.onPaused(w.stepPaused)()
	}
}

func (w *window) escape() {
	if dialog := w.topDialog(); dialog != nil {
		dialog.OnEscape()
	} else if page := w.page(); page != nil {
		page.cancel()
	}
}

// run is Ctrl+Enter.
func (w *window) run() {
	if dialog := w.topDialog(); dialog != nil {
		if dialog.OnSubmit != nil {
			dialog.OnSubmit()
		}
		return
	}
	page := w.page()
	inBar := w.native.Canvas().Focused() == w.bar.line
	if page == nil || (inBar && w.bar.line.Text != page.entry.Line()) {
		w.bar.connect()
		return
	}
	if current, ok := page.pane().(runnable); ok {
		current.run()
	}
}

// restart also works over the error dialog, which is where it is most wanted.
func (w *window) restart() {
	if len(w.dialogs) > 0 {
		w.dialogs[0].OnEscape()
	}
	w.bar.connect()
}

// search is Ctrl+F. It searches the focused viewer, or else the event log if that has the focus, or else the pane.
func (w *window) search() {
	focused := w.native.Canvas().Focused()
	if viewer, ok := focused.(interface{ Find() }); ok {
		viewer.Find()
		return
	}
	page := w.page()
	if page == nil || w.topDialog() != nil {
		return
	}
	if focused == page.log.list || focused == page.log.filter {
		page.log.search()
	} else if current, ok := page.pane().(searchable); ok {
		current.search()
	}
}

func (w *window) toggleTracing(entry *app.Entry) {
	if !entry.CanTrace() {
		const advice = "tracing works on a server that the window starts. Start an HTTP server with `mcploupe trace -- COMMAND`, " +
			"or a tap with `mcploupe tap --trace`, and it appears in the side bar"
		w.app.UI.Report("Cannot trace this server", errors.New(advice))
		return
	}
	on := !entry.Client.Settings.Target.Trace
	entry.Client.Connection.SetTracing(on)
	if on {
		w.page().show(paneTimeline)
	}
}

func (w *window) addServer() {
	w.app.Select(nil)
	w.refresh()
	w.focus(w.welcome.line)
}
