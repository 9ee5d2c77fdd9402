package views

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/document"
	"mcploupe/app/eventlog"
	"mcploupe/app/target"
	"mcploupe/app/timeline"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

const (
	tabPreview = "With your edit"
	// headStart lets a large result that has just come be shown before the log reads it again.
	headStart = 400 * time.Millisecond
)

// detailView shows the records behind a row of the log, or behind one of its steps.
type detailView struct {
	page *serverPage
	view fyne.CanvasObject

	wanted, shown subject
	loading       bool
	detail        eventlog.Detail
	// trace is that of the row shown, and onTrace hears when it changes.
	trace   timeline.Trace
	onTrace func()
	// preview is what the listener that is being edited would change.
	preview *document.Document

	tabs         *widget.Tabs
	remarks      *widget.Text
	viewer       *widget.Viewer
	replay, edit *widget.Button
	foot         *fyne.Container
}

func newDetailView(page *serverPage) *detailView {
	d := &detailView{page: page, onTrace: func() {}, remarks: widget.NewText("", widget.Style{Size: 12}), viewer: widget.NewViewer(widget.Code)}
	d.tabs = widget.NewTabs(d.refresh)
	d.replay = widget.NewButton("Replay", widget.Plain, d.sendAgain)
	d.edit = widget.NewButton("Edit and send", widget.Plain, func() { page.compose(d.request()) })
	d.foot = widget.Pad(5, 11, widget.Row(6, d.replay, d.edit, widget.NewMenuButton("Copy as", widget.Plain, d.copyMenu)))
	d.viewer.SetDocument(document.Plain("Select a row to read its bytes."))
	d.view = widget.Column(0, d.tabs, widget.Pad(0, 11, d.remarks), widget.Grow(d.viewer.View), d.foot)
	d.foot.Hide()
	return d
}

// subject is a row as far as it has come, and one of its steps or timeline.Whole.
type subject struct {
	row  eventlog.Row
	step int
}

func (s subject) same(other subject) bool {
	return s.row.Position == other.row.Position && s.step == other.step && len(s.row.More) == len(other.row.More) && slices.Equal(s.row.Steps, other.row.Steps)
}

// show loads a row's records in the background, one row at a time.
func (d *detailView) show(row eventlog.Row, step int) {
	wanted := subject{row, step}
	if d.wanted = wanted; d.loading || wanted.same(d.shown) {
		return
	}
	type loaded struct {
		detail eventlog.Detail
		trace  timeline.Trace
	}
	d.loading = true
	store, secrets := d.page.server.Store, d.page.server.Secrets
	app.Background(d.page.w.app, func() loaded {
		if row.Size > 1<<20 && time.Since(row.Time.Add(row.Duration)) < headStart {
			time.Sleep(headStart)
		}
		result := loaded{eventlog.LoadDetail(store, row, secrets), timeline.LoadTrace(store, row)}
		if step != timeline.Whole {
			result.detail.Pages = result.trace.Pages(step, secrets)
		}
		return result
	}, func(result loaded) {
		if step != timeline.Whole && (step != d.shown.step || row.Position != d.shown.row.Position) {
			d.tabs.Wanted = "" // a step's first page is the one that says what it did
		}
		d.loading, d.shown, d.detail, d.trace = false, wanted, result.detail, result.trace
		d.refresh()
		d.onTrace()
		d.show(d.wanted.row, d.wanted.step)
	})
}

// setPreview shows what an edit would change, or with nil no longer does.
func (d *detailView) setPreview(changes *document.Document) {
	if d.preview = changes; changes != nil {
		d.tabs.Wanted = tabPreview
	}
	d.refresh()
}

func (d *detailView) sendAgain() {
	if d.detail.Request != nil {
		d.page.server.Send(d.request())
		d.tabs.Wanted = "Response"
		d.page.showNewest()
	}
}

func (d *detailView) refresh() {
	pages := d.detail.Pages
	if d.preview != nil {
		pages = append(slices.Clip(pages), eventlog.Page{Title: tabPreview, Doc: d.preview})
	}
	var names []string
	for _, page := range pages {
		names = append(names, page.Title)
	}
	d.tabs.SetNames(names...)
	d.tabs.Refresh()
	for _, page := range pages {
		if page.Title == d.tabs.Current() {
			d.page.w.present(d.viewer, page.Doc)
		}
	}
	remarks := d.detail.Remarks
	d.remarks.Set(human.Cut(strings.Join(remarks[:min(len(remarks), 3)], "\n"), 400), widget.Warning)
	canSend := d.detail.Request != nil && d.page.server.State != app.Recorded
	widget.SetVisible(d.replay, canSend)
	widget.SetVisible(d.edit, canSend)
	widget.SetVisible(d.foot, len(names) > 0)
}

func (d *detailView) request() (method, params string) {
	return d.detail.Request.Method, string(rawjson.Indent(target.OwnParams(d.detail.Request.Params)))
}

func (d *detailView) copyMenu() (items []*fyne.MenuItem) {
	detail, server := d.detail, d.page.server
	for _, page := range detail.Pages {
		label := page.Title
		if doc, whole := page.Doc.Ready(); whole {
			label += map[bool]string{true: ", as JSON", false: ", as text"}[doc.IsJSON]
		}
		items = append(items, fyne.NewMenuItem(label, func() { widget.Copy(string(page.Doc.Whole().Text)) }))
	}
	if detail.Request != nil && server.State != app.Recorded {
		items = append(items, fyne.NewMenuItem("An mcploupe command", func() { widget.Copy(server.Target.CommandLine(*detail.Request)) }))
	}
	if detail.Curl != "" {
		items = append(items, fyne.NewMenuItem("A curl command", func() { widget.Copy(detail.Curl) }))
	}
	return items
}
