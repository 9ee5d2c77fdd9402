package views

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/app/document"
	"mcploupe/app/eventlog"
	"mcploupe/app/target"
	"mcploupe/app/timeline"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

const (
	tabPreview = "Preview"
	tabPaused  = "Paused message"
	// A large result that has just arrived gets resultHeadStart to appear, before the log reads it again.
	// The "big" rows of make bench need this.
	largeRow        = 1 << 20
	resultHeadStart = 400 * time.Millisecond
)

// detailView shows the records behind a row of the log, or behind one of its steps.
type detailView struct {
	page *page
	view fyne.CanvasObject

	wanted, shown selection
	loading       bool
	detail        eventlog.Detail
	// trace belongs to the row that is shown. onTrace is called when it changes.
	trace   timeline.Trace
	onTrace func()
	// preview is what the listener that is being edited would change, or nil.
	preview *document.Document
	// paused is the selected exchange's message that waits at a breakpoint, or nil.
	paused *debugger.Paused

	// body holds the viewer, or the paused message's editor.
	body         *fyne.Container
	tabs         *widget.Tabs
	remarks      *widget.Text
	viewer       *widget.Viewer
	resend, edit *widget.Button
	source       *sourceLink
	buttons      *fyne.Container
}

func newDetailView(page *page) *detailView {
	d := &detailView{page: page, onTrace: func() {}, remarks: newNote(), viewer: widget.NewViewer(widget.Code)}
	d.tabs = widget.NewTabs(d.refresh)
	d.resend = widget.NewButton("Replay", widget.Plain, d.sendAgain).WithTip("Send this request again")
	d.edit = widget.NewButton("Edit and send", widget.Plain, func() { page.editRequest(d.request()) })
	d.source = newSourceLink(page.w)
	copyAs := widget.NewMenuButton("Copy as", widget.Plain, d.copyMenu)
	d.buttons = widget.Pad(5, 11, widget.Row(6, d.resend, d.edit, copyAs, widget.Spacer(), d.source.button))
	d.buttons.Hide()
	d.viewer.SetDocument(document.Plain("Select a row to see its details."))
	d.body = widget.Slot()
	d.body.Add(d.viewer.View)
	// Long remarks in a low pane must not push the buttons out of view.
	content := widget.Clipped(widget.Column(0, widget.Pad(0, 11, d.remarks), widget.Grow(d.body)))
	d.view = widget.Column(0, d.tabs, widget.Grow(content), d.buttons)
	return d
}

// selection is a row as far as it has been recorded, and one of its steps or timeline.Whole.
type selection struct {
	row  eventlog.Row
	step int
}

func (s selection) samePlace(other selection) bool {
	return s.row.Position == other.row.Position && s.step == other.step
}

func (s selection) sameContent(other selection) bool {
	return s.samePlace(other) && len(s.row.More) == len(other.row.More) && slices.Equal(s.row.Steps, other.row.Steps)
}

// atPause reports whether the step is the listener at which the message waits.
func (s selection) atPause() bool {
	return s.step >= 0 && s.step < len(s.row.Steps) && s.row.Steps[s.step].Kind == capture.KindHold
}

type loadedDetail struct {
	detail eventlog.Detail
	trace  timeline.Trace
}

// show loads a row's records in the background, one row at a time.
func (d *detailView) show(row eventlog.Row, step int) {
	wanted := selection{row, step}
	d.wanted = wanted
	if d.loading || wanted.sameContent(d.shown) {
		return
	}
	d.loading = true
	ui.Background(d.page.w.app.UI, func() loadedDetail { return d.load(wanted) }, func(loaded loadedDetail) {
		if step != timeline.Whole && !wanted.samePlace(d.shown) && wanted.samePlace(d.wanted) {
			d.tabs.Wanted = firstTab(wanted, loaded.detail.Pages)
		}
		d.loading = false
		d.shown = wanted
		d.detail = loaded.detail
		d.trace = loaded.trace
		d.refresh()
		d.onTrace()
		d.show(d.wanted.row, d.wanted.step)
	})
}

// firstTab is the tab that says what a step did.
func firstTab(step selection, pages []eventlog.Page) string {
	if step.atPause() || len(pages) == 0 {
		return tabPaused
	}
	return pages[0].Title
}

// load runs off the UI thread.
func (d *detailView) load(wanted selection) loadedDetail {
	entry := d.page.entry
	row := wanted.row
	if row.Size > largeRow && time.Since(row.Time.Add(row.Duration)) < resultHeadStart {
		time.Sleep(resultHeadStart)
	}
	loaded := loadedDetail{
		detail: eventlog.LoadDetail(entry.Store, row, entry.Secrets),
		trace:  timeline.LoadTrace(entry.Store, row),
	}
	if wanted.step != timeline.Whole {
		loaded.detail.Pages = loaded.trace.Pages(wanted.step, entry.Secrets)
	}
	return loaded
}

// setPreview shows what an edit would change. Nil removes the preview.
func (d *detailView) setPreview(changes *document.Document) {
	d.preview = changes
	if changes != nil && d.paused == nil {
		d.tabs.Wanted = tabPreview
	}
	d.refresh()
}

// setPaused shows a paused message for editing. Nil removes it.
func (d *detailView) setPaused(paused *debugger.Paused) {
	if paused == d.paused {
		return
	}
	d.paused = paused
	if paused != nil {
		d.tabs.Wanted = tabPaused
	}
	d.refresh()
}

// pages returns the tabs that show a document.
func (d *detailView) pages() []eventlog.Page {
	pages := slices.Clone(d.detail.Pages)
	switch {
	case d.paused == nil:
	case d.paused.Exchange != d.shown.row.Seq:
		return nil // the records are still those of the previous row
	case d.shown.atPause():
		// The capture does not have the message until it continues.
		pages = slices.DeleteFunc(pages, func(page eventlog.Page) bool { return page.Title == "Message" })
	}
	if d.preview != nil {
		pages = append(pages, eventlog.Page{Title: tabPreview, Doc: d.preview})
	}
	return pages
}

// canSend reports whether the row is a request that the window could send again.
func (d *detailView) canSend() bool { return d.detail.Request != nil && d.page.entry.CanReplay() }

// canEdit is canSend for a changed request, which needs the window's own client.
func (d *detailView) canEdit() bool { return d.canSend() && d.page.client != nil }

func (d *detailView) sendAgain() {
	if !d.canSend() {
		return
	}
	d.page.w.app.ReplayRequest(d.page.entry, d.detail.Request)
	d.tabs.Wanted = "Response"
	d.page.showNewest()
}

func (d *detailView) refresh() {
	pages := d.pages()
	var names []string
	if d.paused != nil {
		names = append(names, tabPaused)
	}
	for _, page := range pages {
		names = append(names, page.Title)
	}
	d.tabs.SetNames(names...)
	d.tabs.Refresh()
	for _, page := range pages {
		if page.Title == d.tabs.Current() {
			d.page.w.showDocument(d.viewer, page.Doc)
		}
	}
	editing := d.tabs.Current() == tabPaused
	if editing {
		d.page.w.replace(d.body, d.page.w.editorOf(d.paused).view)
	} else {
		d.page.w.replace(d.body, d.viewer.View)
	}
	remarks := d.detail.Remarks
	if d.dispatchedNoEvent() {
		remarks = append([]string{"The server's SDK dispatched no event for this request, so no listener ran."}, remarks...)
	}
	d.remarks.Set(human.Cut(firstLines(remarks, 3), 400), widget.Warning)
	d.source.set(d.trace.Source(d.shown.step))
	widget.SetVisible(d.resend, d.canSend())
	widget.SetVisible(d.edit, d.canEdit())
	widget.SetVisible(d.buttons, len(names) > 0 && !editing)
}

// dispatchedNoEvent reports a request that a traced server answered without its adapter seeing it.
func (d *detailView) dispatchedNoEvent() bool {
	tracing := d.page.entry.Tracing()
	row := d.shown.row
	answered := d.detail.Request != nil && row.Status != eventlog.Pending
	traced := tracing.SDK != "" && tracing.Problem == "" && row.Seq > tracing.Since
	return answered && traced && len(row.Steps) == 0
}

func firstLines(lines []string, limit int) string {
	return strings.Join(lines[:min(len(lines), limit)], "\n")
}

func (d *detailView) request() (method, params string) {
	request := d.detail.Request
	return request.Method, string(rawjson.Indent(target.OwnParams(request.Params)))
}

func (d *detailView) copyMenu() []*fyne.MenuItem {
	detail := d.detail
	var items []*fyne.MenuItem
	add := func(label string, text func() string) {
		items = append(items, fyne.NewMenuItem(label, func() { widget.Copy(text()) }))
	}
	for _, page := range detail.Pages {
		add(page.Title+formatSuffix(page.Doc), func() string { return string(page.Doc.Whole().Text) })
	}
	if d.canEdit() {
		add("mcploupe command", func() string { return d.page.client.Settings.Target.CommandLine(*detail.Request) })
	}
	if detail.Curl != "" {
		add("curl command", func() string { return detail.Curl })
	}
	return items
}

func formatSuffix(doc *document.Document) string {
	ready, whole := doc.Ready()
	switch {
	case !whole:
		return ""
	case ready.IsJSON:
		return " (JSON)"
	}
	return " (text)"
}
