package views

import (
	"bytes"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/catalog"
	"mcploupe/app/document"
	"mcploupe/app/feed"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// feedsPane lists a server's events, with a form to subscribe to the selected one, and its occurrences.
type feedsPane struct {
	*catalogList
	feeds *feed.Set
	// raw is the definition that is shown.
	raw []byte

	header *itemHeader
	tabs   *widget.Tabs
	// body holds formPage or definition.
	body       *fyne.Container
	form       *formView
	formPage   fyne.CanvasObject
	definition *widget.Viewer

	subscribe   *widget.Button
	modes       map[feed.Mode]*widget.Button
	unavailable *widget.Text
	occurrences *occurrencesView
}

func hasEvents(entry *app.Entry) bool { return hasClient(entry) && eventsOf(entry).Offered() }

func newFeedsPane(page *page) pane {
	v := &feedsPane{
		catalogList: newCatalogList(page, eventsOf(page.entry)),
		feeds:       page.client.Feeds,
		header:      newItemHeader(page.entry.Secrets, page.w.showLink),
		body:        widget.Slot(),
		definition:  widget.NewViewer(widget.Code),
		unavailable: paragraph(""),
		modes:       map[feed.Mode]*widget.Button{},
	}
	v.badge = v.eventBadge
	v.tabs = widget.NewTabs(v.refresh, tabForm, tabDefinition)
	v.form = newFormView(page.w, v.run, func() { v.shown.Save() })
	v.formPage = widget.Scroll(widget.Pad(10, 12, v.form.view))
	v.subscribe = widget.NewButton("Subscribe", widget.Primary, v.toggle)
	v.occurrences = newOccurrencesView(page.w, func() { v.feeds.Resume(v.shown) })
	buttons := widget.Row(4, v.subscribe, widget.Spacer(),
		v.modeChip(feed.Push, "Push", "The server sends occurrences on a stream"),
		v.modeChip(feed.Poll, "Poll", "Ask for occurrences at the interval that the server gives"),
	)
	footer := widget.Pad(widget.Gap, 12, widget.Column(0, v.unavailable, buttons))
	left := widget.Column(0, v.header.view, v.tabs, widget.Grow(v.body), widget.Separator(), footer)
	columns := page.w.sideBySide("feed", 0.42, [2]float32{260, 260}, left, v.occurrences.view)
	v.layOut(columns, v.refresh, v.takeFocus)
	return v
}

func (v *feedsPane) modeChip(mode feed.Mode, text, tip string) *widget.Button {
	v.modes[mode] = widget.NewButton(text, widget.Chip, func() {
		v.feeds.Of(v.shown).Mode = mode
		v.refresh()
	}).WithTip(tip)
	return v.modes[mode]
}

func (v *feedsPane) eventBadge(event *catalog.Item) widget.Span {
	if v.feeds.Running(event) {
		return widget.Badge("subscribed", widget.Success)
	}
	return itemBadge(event)
}

func (v *feedsPane) takeFocus() {
	if v.tabs.Current() == tabForm && v.form.firstControl != nil {
		v.page.w.focus(v.form.firstControl)
	} else if v.subscribe.Visible() {
		v.page.w.focus(v.subscribe)
	}
}

func (v *feedsPane) run() {
	if v.shown != nil {
		v.form.showMissing()
		v.feeds.Subscribe(v.shown)
		v.page.showNewest()
	}
}

func (v *feedsPane) toggle() {
	if v.feeds.Running(v.shown) {
		v.feeds.Of(v.shown).Unsubscribe()
	} else {
		v.run()
	}
}

func (v *feedsPane) refresh() {
	v.catalog.Open()
	v.refreshList()
	v.shown = v.catalog.Selected
	if v.shown == nil {
		return
	}
	v.list.Refresh() // any feed may have ended
	v.header.show(v.shown)
	if !bytes.Equal(v.shown.Raw, v.raw) {
		v.raw = v.shown.Raw
		v.definition.SetDocument(document.JSON(v.page.entry.Secrets.Bytes(v.raw)))
	}
	if v.tabs.Current() == tabForm {
		v.page.w.replace(v.body, v.formPage)
		v.form.show(v.shown.Form())
	} else {
		v.page.w.replace(v.body, v.definition.View)
	}
	v.refreshButtons()
	v.occurrences.show(v.feeds.Of(v.shown))
}

func (v *feedsPane) refreshButtons() {
	running := v.feeds.Running(v.shown)
	modes, err := feed.Modes(v.shown.Badges)
	reason := ""
	if err != nil {
		reason = human.Sentence(err.Error())
	}
	v.unavailable.Set(reason, widget.Muted)
	widget.SetVisible(v.subscribe, err == nil || running)
	if running {
		v.subscribe.Set("Unsubscribe", false)
	} else {
		v.subscribe.Set("Subscribe", false)
	}
	for mode, chip := range v.modes {
		chip.Set(chip.Text, mode == v.feeds.Mode(v.shown))
		widget.SetVisible(chip, len(modes) > 1 && !running)
	}
}
