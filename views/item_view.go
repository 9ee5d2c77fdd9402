package views

import (
	"bytes"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app/catalog"
	"mcploupe/app/document"
	"mcploupe/app/form"
	"mcploupe/app/listing"
	"mcploupe/app/load"
	"mcploupe/views/widget"
)

const (
	tabForm       = "Form"
	tabJSON       = "JSON"
	tabSchema     = "Schema"
	tabDefinition = "Definition"
)

// itemView is a tool, resource or prompt: its description, its arguments, and the button that runs it.
type itemView struct {
	page *page
	view fyne.CanvasObject
	item *catalog.Item
	// raw is the definition that is shown, which changes when the server lists the item anew.
	raw []byte

	header     *itemHeader
	tabs       *widget.Tabs
	slot       *fyne.Container
	formScroll *container.Scroll
	form       *formView
	definition *widget.Viewer

	json *textEditor
	// jsonVariables says what the variables in the JSON stand for.
	jsonVariables *widget.Text
	jsonPage      fyne.CanvasObject
	// jsonOf and jsonRevision say what the JSON tab was last filled from.
	jsonOf       *form.Form
	jsonRevision int

	runButton, subscribe, asTask, example *widget.Button
	app                                   *appButtons

	loadButton *widget.Button
	// loadTest is nil until one is opened.
	loadTest *load.Session
}

func newItemView(page *page) *itemView {
	v := &itemView{
		page:       page,
		header:     newItemHeader(page.entry.Secrets, page.w.showLink),
		slot:       widget.Slot(),
		definition: widget.NewViewer(widget.Code),
	}
	v.tabs = widget.NewTabs(v.refresh, tabForm, tabJSON, tabSchema)
	v.form = newFormView(page.w, v.run, v.edited)
	v.formScroll = widget.Scroll(widget.Pad(10, 12, v.form.view))
	v.json = page.w.newJSONEditor("{}", 2, 2, func(text string) {
		v.jsonOf.SetJSON(text)
		v.markJSONShown(text) // the editor has this text, and has checked it
		v.edited()
	})
	v.jsonVariables = newNote()
	v.jsonPage = widget.Pad(widget.Gap, 12, widget.Column(0, widget.Grow(v.json.view), v.jsonVariables))
	v.app = newAppButtons(v)
	v.loadButton = widget.NewButton("Load test", widget.Link, v.showLoadTest).
		WithTip("Call the tool many times, and measure latency and errors")
	tabs := v.tabs.With(v.loadButton)
	v.view = widget.Column(0, v.header.view, v.app.view, tabs, widget.Grow(v.slot), widget.Separator(), v.buttons())
	return v
}

func (v *itemView) buttons() fyne.CanvasObject {
	v.runButton = widget.NewButton("Run", widget.Primary, v.run).WithHint(shortcutText("Enter"))
	v.subscribe = widget.NewButton("Subscribe", widget.Plain, func() { v.item.ToggleSubscription() })
	v.asTask = widget.NewButton("As a task", widget.Check, func() {
		v.item.AsTask = !v.item.AsTask
		v.edited()
	}).WithTip("Ask the server to run the call as a task, and poll for its result")
	v.example = widget.NewButton("Example", widget.Link, func() {
		v.item.Form().FillExample()
		v.edited()
	}).WithTip("Fill the required fields with example values")
	return widget.Pad(widget.Gap, 12, widget.Row(widget.Gap, v.runButton, v.subscribe, v.asTask, widget.Spacer(), v.example))
}

func (v *itemView) show(item *catalog.Item) {
	if item != v.item || !bytes.Equal(item.Raw, v.raw) {
		v.item = item
		v.raw = item.Raw
		v.header.expanded = false
		v.definition.SetDocument(document.JSON(v.page.entry.Secrets.Bytes(item.Raw)))
		v.formScroll.ScrollToTop()
	}
	v.refresh()
}

func (v *itemView) edited() {
	v.item.Save()
	v.refresh()
}

func (v *itemView) refresh() {
	item := v.item
	v.header.show(item)
	v.refreshButtons()
	v.app.refresh()
	v.form.complete = nil
	if item.CanComplete() {
		v.form.complete = item.Complete
	}
	switch item.Kind {
	case listing.Resource:
		v.tabs.SetNames(tabDefinition)
	case listing.Tool:
		v.tabs.SetNames(tabForm, tabJSON, tabSchema)
	default:
		v.tabs.SetNames(tabForm, tabJSON, tabDefinition)
	}
	switch v.tabs.Current() {
	case tabForm:
		v.page.w.replace(v.slot, v.formScroll)
		v.form.show(item.Form())
	case tabJSON:
		v.page.w.replace(v.slot, v.jsonPage)
		v.refreshJSON()
	default:
		v.page.w.replace(v.slot, v.definition.View)
	}
}

func (v *itemView) refreshButtons() {
	item := v.item
	switch item.Kind {
	case listing.Tool:
		v.runButton.Set("Run", false)
	case listing.Prompt:
		v.runButton.Set("Get", false)
	default:
		v.runButton.Set("Read", false)
	}
	if item.Subscription == "" {
		v.subscribe.Set("Subscribe", false)
	} else {
		v.subscribe.Set("Unsubscribe", false)
	}
	widget.SetVisible(v.loadButton, item.Kind == listing.Tool)
	widget.SetVisible(v.subscribe, item.CanSubscribe())
	v.asTask.Set(v.asTask.Text, item.RunsAsTask())
	widget.SetVisible(v.asTask, item.CanRunAsTask())
	hasRequired := slices.ContainsFunc(item.Form().Root.Children, func(field *form.Field) bool { return field.Required })
	widget.SetVisible(v.example, item.Kind == listing.Tool && hasRequired)
}

func (v *itemView) refreshJSON() {
	arguments := v.item.Form()
	if v.jsonOf == arguments && v.jsonRevision == arguments.Revision() {
		return
	}
	v.jsonOf = arguments
	text := arguments.JSON()
	v.json.check = arguments.Check()
	v.json.setTextSilently(text)
	v.markJSONShown(text)
}

// markJSONShown notes that the JSON tab is up to date, and says what the variables in its text stand for.
func (v *itemView) markJSONShown(text string) {
	v.jsonRevision = v.jsonOf.Revision()
	v.jsonVariables.Set(v.jsonOf.DescribeVariables(text), widget.Muted)
}

func (v *itemView) takeFocus() {
	switch {
	case v.tabs.Current() == tabForm && v.form.firstControl != nil:
		v.page.w.focus(v.form.firstControl)
	case v.tabs.Current() == tabJSON:
		v.page.w.focus(v.json.Editor)
	default:
		v.page.w.focus(v.runButton)
	}
}

func (v *itemView) run() {
	v.form.showMissing()
	v.item.Run()
	v.page.showNewest()
	v.page.refresh()
}
