package views

import (
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/document"
	"mcploupe/app/eventlog"
	"mcploupe/app/target"
	"mcploupe/internal/human"
	"mcploupe/internal/rawjson"
	"mcploupe/views/widget"
)

// detailView shows the records behind a row of the log.
type detailView struct {
	page *serverPage
	view fyne.CanvasObject

	wanted  eventlog.Row
	loading bool
	detail  eventlog.Detail

	tabs         *widget.Tabs
	remarks      *widget.Text
	viewer       *widget.Viewer
	replay, edit *widget.Button
	foot         *fyne.Container
}

func newDetailView(page *serverPage) *detailView {
	d := &detailView{page: page, remarks: widget.NewText("", widget.Style{Size: 12}), viewer: widget.NewViewer(widget.Code)}
	d.tabs = widget.NewTabs(d.refresh)
	d.replay = widget.NewButton("Replay", widget.Plain, func() {
		page.server.Send(d.request())
		d.tabs.Wanted = "Response"
		page.log.showNewest()
	})
	d.edit = widget.NewButton("Edit and send", widget.Plain, func() { page.compose(d.request()) })
	d.foot = widget.Pad(5, 11, widget.Row(6, d.replay, d.edit, widget.NewMenuButton("Copy as", widget.Plain, d.copyMenu)))
	d.viewer.SetDocument(document.Plain("Select a row to read its bytes."))
	d.view = widget.Column(0, d.tabs, widget.Pad(0, 11, d.remarks), widget.Grow(d.viewer.View), d.foot)
	d.foot.Hide()
	return d
}

// show loads a row's records in the background, one row at a time.
func (d *detailView) show(row eventlog.Row) {
	d.wanted = row
	if d.loading || row.Position == d.detail.Row.Position && len(row.More) == len(d.detail.Row.More) {
		return
	}
	d.loading = true
	store, secrets := d.page.server.Store, d.page.server.Secrets
	app.Background(d.page.w.app, func() eventlog.Detail { return eventlog.LoadDetail(store, row, secrets) }, func(detail eventlog.Detail) {
		d.loading, d.detail = false, detail
		d.refresh()
		d.show(d.wanted)
	})
}

func (d *detailView) refresh() {
	var names []string
	for _, page := range d.detail.Pages {
		names = append(names, page.Title)
	}
	d.tabs.SetNames(names...)
	for _, page := range d.detail.Pages {
		if page.Title == d.tabs.Current() {
			d.viewer.SetDocument(page.Doc)
		}
	}
	remarks := d.detail.Remarks
	d.remarks.Set(human.Cut(strings.Join(remarks[:min(len(remarks), 3)], "\n"), 400), widget.Caution)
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
		label := page.Title + ", as text"
		if page.Doc.IsJSON {
			label = page.Title + ", as JSON"
		}
		items = append(items, fyne.NewMenuItem(label, func() { widget.Copy(string(page.Doc.Text)) }))
	}
	if detail.Request != nil && server.State != app.Recorded {
		items = append(items, fyne.NewMenuItem("An mcploupe command", func() { widget.Copy(server.Target.CommandLine(*detail.Request)) }))
	}
	if detail.Curl != "" {
		items = append(items, fyne.NewMenuItem("A curl command", func() { widget.Copy(detail.Curl) }))
	}
	return items
}
