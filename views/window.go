package views

import (
	"maps"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcploupe/app"
	"mcploupe/app/document"
	"mcploupe/app/workspace"
	"mcploupe/internal/core/about"
	"mcploupe/views/widget"
)

// window holds the parts together. Each part has a refresh, which brings it in
// line with the app and does nothing where it already is.
type window struct {
	app     *app.App
	toolkit fyne.App
	native  fyne.Window
	post    func(func())

	files    fileChooser
	choosing bool
	// collector is the address that spans were last sent to.
	collector string
	// shown is set once the window has the size that it was left with.
	shown       bool
	beforeFrame func()

	bar     *connectionBar
	side    *sideBar
	status  *statusBar
	welcome *welcome
	main    *fyne.Container
	pages   map[*app.Server]*serverPage

	dialogs  []*widget.Dialog
	question *questionDialog
}

func newNativeWindow(toolkit fyne.App, layout workspace.Layout) fyne.Window {
	native := toolkit.NewWindow(about.Name)
	native.SetPadded(false)
	native.Resize(fyne.NewSize(min(max(layout.Width, leastSize.Width), 8000), min(max(layout.Height, leastSize.Height), 8000)))
	return native
}

var leastSize = fyne.NewSize(980, 600)

func newWindow(toolkit fyne.App, native fyne.Window, model *app.App, post func(func()), files fileChooser) *window {
	w := &window{app: model, native: native, beforeFrame: func() {}, toolkit: toolkit, post: post, files: files, collector: "http://localhost:4318", main: widget.Slot(), pages: map[*app.Server]*serverPage{}}

	size := native.Canvas().Size()
	w.bar = newConnectionBar(w)
	w.side, w.status, w.welcome = newSideBar(w), newStatusBar(w), newWelcome(w)

	body := w.split(widget.SplitOptions{Name: "side", Default: 0.16, MinSizes: [2]float32{150, 830}}, w.side.view, w.main)
	w.native.SetContent(widget.Root(leastSize, w.framing, widget.Column(0, w.bar.view, widget.Separator(), widget.Grow(body), widget.Separator(), w.status.view)))
	w.native.SetMainMenu(w.mainMenu())
	w.native.Resize(size)
	w.native.SetCloseIntercept(w.quit)
	w.native.Canvas().SetOnTypedKey(w.typedKey)
	w.shown, w.app.OnChange = true, w.refresh
	if w.refresh(); model.Current == nil {
		w.focus(w.welcome.line)
	}
	return w
}

func (w *window) split(divide widget.SplitOptions, first, second fyne.CanvasObject) *fyne.Container {
	divide.Ratios, divide.OnMoved = w.app.Layout.Splits, w.app.KeepLayout
	return widget.NewSplit(divide, first, second)
}

func (w *window) focus(object fyne.Focusable) {
	if object != nil {
		w.native.Canvas().Focus(object)
	}
}

// page returns the panes of the current server, or nil.
func (w *window) page() *serverPage {
	server := w.app.Current
	if server != nil && w.pages[server] == nil {
		w.pages[server] = newServerPage(w, server)
	}
	return w.pages[server]
}

func (w *window) refresh() {
	maps.DeleteFunc(w.pages, func(server *app.Server, _ *serverPage) bool { return !slices.Contains(w.app.Servers, server) })
	title := about.Name
	if page := w.page(); page != nil {
		title += " — " + page.server.Name
		w.replace(w.main, page.view)
		page.refresh()
	} else {
		w.replace(w.main, w.welcome.view)
		w.welcome.refresh()
	}
	if title != w.native.Title() {
		w.native.SetTitle(title)
	}
	w.bar.refresh()
	w.side.refresh()
	w.refreshQuestion()
	w.status.refresh()
	if len(w.app.Alerts) > 0 && len(w.dialogs) == 0 {
		alert := w.app.Alerts[0]
		w.app.Alerts = w.app.Alerts[1:]
		w.showProblem(alert)
	}
}

// present shows a document, which if it is large is first laid out in the background.
func (w *window) present(viewer *widget.Viewer, doc *document.Document) {
	ready, whole := doc.Ready()
	if !whole && viewer.Document() != doc {
		app.Background(w.app, doc.Whole, func(made *document.Document) {
			if viewer.Document() == doc {
				viewer.SetDocument(made)
			}
		})
	}
	viewer.SetDocument(ready)
}

// replace fills a slot, and takes the focus away from a control that thereby leaves the window.
func (w *window) replace(slot *fyne.Container, objects ...fyne.CanvasObject) {
	if slices.Equal(slot.Objects, objects) {
		return
	}
	focused, _ := w.native.Canvas().Focused().(fyne.CanvasObject)
	if widget.Walk(slot, func(object fyne.CanvasObject) bool { return object == focused }) {
		w.native.Canvas().Unfocus()
	}
	widget.SetObjects(slot, objects...)
}

func (w *window) open(dialog *widget.Dialog) {
	if dialog.OnEscape == nil {
		dialog.OnEscape = func() { w.dismiss(dialog) }
	}
	w.dialogs = append(w.dialogs, dialog)
	canvas := w.native.Canvas()
	canvas.Overlays().Add(dialog)
	dialog.Resize(canvas.Size())
	dialog.Refresh()
}

// dismiss closes a dialog, and with it any that were opened from it.
func (w *window) dismiss(dialog *widget.Dialog) {
	if at := slices.Index(w.dialogs, dialog); at >= 0 {
		w.dialogs = w.dialogs[:at]
		w.native.Canvas().Overlays().Remove(dialog)
		w.post(w.refresh) // another may be waiting
	}
}

// closing returns an action that closes a dialog first.
func (w *window) closing(dialog **widget.Dialog, then func()) func() {
	return func() {
		if w.dismiss(*dialog); then != nil {
			then()
		}
	}
}

func (w *window) topDialog() *widget.Dialog {
	if len(w.dialogs) == 0 {
		return nil
	}
	return w.dialogs[len(w.dialogs)-1]
}

func (w *window) setAppearance(appearance workspace.Appearance) {
	w.app.Layout.Appearance = appearance
	w.app.KeepLayout()
	applyAppearance(w.toolkit, appearance)
}

func applyAppearance(toolkit fyne.App, appearance workspace.Appearance) {
	variants := map[workspace.Appearance]*fyne.ThemeVariant{workspace.LightAppearance: new(theme.VariantLight), workspace.DarkAppearance: new(theme.VariantDark)}
	toolkit.Settings().SetTheme(widget.NewTheme(variants[appearance]))
}

// framing is called before each frame.
func (w *window) framing() {
	w.beforeFrame()
	if size, layout := w.native.Canvas().Size(), &w.app.Layout; w.shown && size != fyne.NewSize(layout.Width, layout.Height) {
		layout.Width, layout.Height = size.Width, size.Height
		w.app.KeepLayout()
	}
}

func (w *window) quit() {
	w.native.Hide() // servers may take a moment to end
	w.toolkit.Quit()
}
