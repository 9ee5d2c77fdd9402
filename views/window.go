package views

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mcploupe/app"
	"mcploupe/app/debugger"
	"mcploupe/app/document"
	"mcploupe/app/ui"
	"mcploupe/app/workspace"
	"mcploupe/internal/core/about"
	"mcploupe/views/widget"
)

const maxWindowSide = 8000

var minWindowSize = fyne.NewSize(980, 600)

// window holds the parts together. Each part has a refresh, which brings it in line with the app.
type window struct {
	app     *app.App
	toolkit fyne.App
	native  fyne.Window
	post    func(func())

	files        fileChooser
	choosingFile bool
	// collectorURL is where spans were last sent.
	collectorURL string
	// sizeRestored is set once the window has its saved size.
	sizeRestored bool
	beforeFrame  func()

	scale     *scaling
	maximizer *maximizer

	bar     *connectionBar
	side    *sideBar
	status  *statusBar
	welcome *welcome
	main    *fyne.Container
	pages   map[*app.Entry]*page
	// pausedEditors has the editor of each paused message that has been shown.
	pausedEditors map[*debugger.Paused]*pausedEditor

	// drafts has the unapplied edits of closed pages, by listeners file.
	drafts map[string][]*keptDraft

	dialogs  []*widget.Dialog
	question *questionDialog
	archive  *archiveDialog
	palette  *commandPalette
}

func newNativeWindow(toolkit fyne.App, layout workspace.Layout) fyne.Window {
	native := toolkit.NewWindow(about.Name)
	native.SetPadded(false)
	saved := fyne.NewSize(layout.Width, layout.Height)
	native.Resize(saved.Max(minWindowSize).Min(fyne.NewSquareSize(maxWindowSide)))
	return native
}

func newWindow(toolkit fyne.App, native fyne.Window, model *app.App, post func(func()), files fileChooser) *window {
	w := &window{
		app:           model,
		toolkit:       toolkit,
		native:        native,
		post:          post,
		files:         files,
		collectorURL:  "http://localhost:4318",
		beforeFrame:   func() {},
		main:          widget.Slot(),
		pages:         map[*app.Entry]*page{},
		drafts:        map[string][]*keptDraft{},
		pausedEditors: map[*debugger.Paused]*pausedEditor{},
	}
	w.scale = newScaling(1)
	w.maximizer = newMaximizer(w)
	w.bar = newConnectionBar(w)
	w.side = newSideBar(w)
	w.status = newStatusBar(w)
	w.welcome = newWelcome(w)
	widget.OnKeep = w.showKeepVariable

	size := native.Canvas().Size()
	body := w.split(widget.SplitOptions{Name: "side", Default: 0.16, MinSizes: [2]float32{150, 830}}, w.side.view, w.main)
	content := widget.Column(0, w.bar.view, widget.Separator(), widget.Grow(body), widget.Separator(), w.status.view)
	native.SetContent(widget.Root(minWindowSize, w.onFrame, content))
	w.setMainMenu()
	native.Resize(size)
	native.SetCloseIntercept(w.afterEdits(w.quitUnlessDrafts))
	native.Canvas().SetOnTypedKey(w.typedKey)
	w.sizeRestored = true

	model.UI.OnChange = w.refresh
	w.refresh()
	if model.Current == nil {
		w.focus(w.welcome.line)
	}
	return w
}

// split returns a divider whose position is saved under its name.
func (w *window) split(options widget.SplitOptions, first, second fyne.CanvasObject) *fyne.Container {
	options.Ratios = w.app.Saved.Layout.Splits
	options.OnMoved = w.app.Saved.SaveLayout
	return widget.NewSplit(options, first, second)
}

// sideBySide is split for two objects beside each other.
func (w *window) sideBySide(name string, ratio float32, minWidths [2]float32, left, right fyne.CanvasObject) *fyne.Container {
	return w.split(widget.SplitOptions{Name: name, Default: ratio, MinSizes: minWidths}, left, right)
}

func (w *window) focus(object fyne.Focusable) {
	if object == nil {
		return
	}
	if control, ok := object.(fyne.CanvasObject); ok && w.topDialog() == nil {
		w.maximizer.reveal(control)
	}
	w.native.Canvas().Focus(object)
}

// focused returns the control that has the focus, or nil.
func (w *window) focused() fyne.CanvasObject {
	control, _ := w.native.Canvas().Focused().(fyne.CanvasObject)
	return control
}

func (w *window) toggleLog() {
	layout := &w.app.Saved.Layout
	layout.LogHidden = !layout.LogHidden
	w.app.Saved.SaveLayout()
	w.maximizer.restore()
	w.refresh()
}

// page returns the page of the current entry, or nil.
func (w *window) page() *page {
	entry := w.app.Current
	if entry != nil && w.pages[entry] == nil {
		w.pages[entry] = newPage(w, entry)
	}
	return w.pages[entry]
}

// goTo selects an entry and returns its page. It returns nil if the entry has been closed.
func (w *window) goTo(entry *app.Entry) *page {
	if !w.app.IsOpen(entry) {
		return nil
	}
	w.app.Select(entry)
	w.refresh()
	return w.page()
}

func (w *window) refresh() {
	for entry, page := range w.pages {
		if !w.app.IsOpen(entry) {
			w.keepDraftsOf(page)
			delete(w.pages, entry)
		}
	}
	title := about.Name
	if page := w.page(); page != nil {
		title += " — " + page.entry.Name()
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
	w.maximizer.refresh()
	w.refreshArchive()
	w.refreshPalette()
	w.refreshQuestion()
	w.dropEndedEditors()
	w.status.refresh()
	if len(w.app.Alerts) > 0 && len(w.dialogs) == 0 {
		alert := w.app.Alerts[0]
		w.app.Alerts = w.app.Alerts[1:]
		w.showProblem(alert)
	}
}

// showDocument shows a document. A large one is laid out in the background first.
func (w *window) showDocument(viewer *widget.Viewer, doc *document.Document) {
	ready, whole := doc.Ready()
	if !whole && viewer.Document() != doc {
		ui.Background(w.app.UI, doc.Whole, func(laidOut *document.Document) {
			if viewer.Document() == doc {
				viewer.SetDocument(laidOut)
			}
		})
	}
	viewer.SetDocument(ready)
}

// replace fills a slot, and takes the focus from a control that leaves the window with its old content.
func (w *window) replace(slot *fyne.Container, objects ...fyne.CanvasObject) {
	if slices.Equal(slot.Objects, objects) {
		return
	}
	focused := w.focused()
	if widget.Walk(slot, func(object fyne.CanvasObject) bool { return object == focused }) {
		w.native.Canvas().Unfocus()
	}
	widget.SetObjects(slot, objects...)
}

func (w *window) setAppearance(appearance workspace.Appearance) {
	w.app.Saved.Layout.Appearance = appearance
	w.app.Saved.SaveLayout()
	applyAppearance(w.toolkit, appearance)
}

func applyAppearance(toolkit fyne.App, appearance workspace.Appearance) {
	var variant *fyne.ThemeVariant
	switch appearance {
	case workspace.LightAppearance:
		variant = new(theme.VariantLight)
	case workspace.DarkAppearance:
		variant = new(theme.VariantDark)
	}
	toolkit.Settings().SetTheme(widget.NewTheme(variant))
}

// onFrame is called before each frame. Fyne has no event for a resized window, so the size is saved here.
func (w *window) onFrame() {
	w.beforeFrame()
	size := w.native.Canvas().Size()
	layout := &w.app.Saved.Layout
	if w.sizeRestored && size != fyne.NewSize(layout.Width, layout.Height) {
		layout.Width, layout.Height = size.Width, size.Height
		w.app.Saved.SaveLayout()
	}
}

func (w *window) quit() {
	w.native.Hide() // servers may take a moment to end
	w.toolkit.Quit()
}
