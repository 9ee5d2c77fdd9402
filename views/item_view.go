package views

import (
	"bytes"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app"
	"mcploupe/app/cost"
	"mcploupe/app/document"
	"mcploupe/app/form"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

const (
	tabForm   = "Form"
	tabJSON   = "JSON"
	tabSchema = "Schema"

	// shortDescription is how much of a description shows until more is asked for.
	shortDescription = 260
)

// itemView is a tool, resource or prompt: what it is, its arguments, and the button that runs it.
type itemView struct {
	page *serverPage
	view fyne.CanvasObject
	item *app.Item
	raw  []byte

	name                     *widget.Label
	badges                   *widget.Label
	description, fault, uri  *widget.Text
	more                     *widget.Button
	expanded                 bool
	tabs                     *widget.Tabs
	slot                     *fyne.Container
	scroll                   *container.Scroll
	form                     *formView
	json                     *bigEntry
	jsonProblems             *widget.Text
	jsonOf                   *form.Form
	jsonRevision             int
	jsonPage                 fyne.CanvasObject
	schema                   *widget.Viewer
	runButton, subscribeChip *widget.Button
	asTask, example          *widget.Button
}

func newItemView(page *serverPage) *itemView {
	v := &itemView{
		page: page, name: widget.NewLabel(), badges: widget.NewLabel(), slot: widget.Slot(), schema: widget.NewViewer(widget.Code),
		description: widget.NewText("", widget.Secondary), fault: widget.NewText("", widget.Style{}), uri: widget.NewText("", widget.Code),
		jsonProblems: widget.NewText("", widget.Style{Size: 12}),
	}
	v.tabs = widget.NewTabs(v.refresh, tabForm, tabJSON, tabSchema)
	v.form = newFormView(page.w, v.run, v.edited)
	v.json = newBigEntry(page.w, "{}", func(text string) {
		v.item.Form().SetJSON(text)
		v.edited()
	}).code(10, 24)
	v.more = widget.NewButton("", widget.Link, func() {
		v.expanded = !v.expanded
		v.refresh()
	})
	v.runButton = widget.NewButton("Run", widget.Primary, v.run).WithHint(shortcutText("Enter"))
	v.subscribeChip = widget.NewButton("Subscribe", widget.Plain, func() { v.item.ToggleSubscription() })

	v.asTask = widget.NewButton("As a task", widget.Check, func() {
		v.item.AsTask = !v.item.AsTask
		v.edited()
	})
	v.example = widget.NewButton("Example", widget.Link, func() {
		v.item.Form().FillExample()
		v.edited()
	})
	v.scroll = widget.Scroll(widget.Pad(10, 12, v.form.view))
	v.jsonPage = widget.Scroll(widget.Pad(10, 12, widget.Column(4, v.json.view, v.jsonProblems)))
	head := widget.Pad(0, 12, widget.Column(2, widget.WithMinSize(0, 4, widget.Slot()), v.name, v.badges, v.uri, v.description, widget.Row(0, v.more), v.fault))
	foot := widget.Pad(widget.Gap, 12, widget.Row(widget.Gap, v.runButton, v.subscribeChip, v.asTask, widget.Spacer(), v.example))
	v.view = widget.Column(0, head, v.tabs, widget.Grow(v.slot), widget.Separator(), foot)
	return v
}

func (v *itemView) show(item *app.Item) {
	if item != v.item || !bytes.Equal(item.Raw, v.raw) {
		v.item, v.raw, v.expanded = item, item.Raw, false
		v.schema.SetDocument(document.JSON(v.page.server.Secrets.Bytes(item.Raw)))
		v.scroll.ScrollToTop()
	}
	v.refresh()
}

func (v *itemView) edited() {
	v.item.Remember()
	v.refresh()
}

func (v *itemView) refresh() {
	item := v.item
	v.refreshHead()
	v.runButton.Set(map[app.ItemKind]string{app.Tool: "Run", app.Prompt: "Get", app.Resource: "Read", app.Template: "Read"}[item.Kind], false)
	v.subscribeChip.Set(map[bool]string{true: "Subscribe", false: "Unsubscribe"}[item.Subscription == ""], false)
	widget.SetVisible(v.subscribeChip, item.CanSubscribe())

	v.asTask.Set(v.asTask.Text, item.RunsAsTask())
	widget.SetVisible(v.asTask, item.MayBeTask())
	widget.SetVisible(v.example, item.Kind == app.Tool && slices.ContainsFunc(item.Form().Root.Children, func(field *form.Field) bool { return field.Required }))
	if v.form.complete = nil; item.CanComplete() {
		v.form.complete = item.Complete
	}
	if item.Kind == app.Resource {
		v.tabs.SetNames("Definition")
	} else {
		v.tabs.SetNames(tabForm, tabJSON, map[bool]string{true: tabSchema, false: "Definition"}[item.Kind == app.Tool])
	}
	switch v.tabs.Current() {
	case tabForm:
		v.page.w.replace(v.slot, v.scroll)
		v.form.show(item.Form())
	case tabJSON:
		v.page.w.replace(v.slot, v.jsonPage)
		v.refreshJSON()
	default:
		v.page.w.replace(v.slot, v.schema.View)
	}
}

func (v *itemView) refreshHead() {
	item, secrets := v.item, v.page.server.Secrets
	v.name.Set(widget.Styled(item.Label(), widget.Heading), widget.Styled(cost.Format(item.Tokens), widget.Small))
	var badges []widget.Span
	for _, badge := range item.Badges {
		badges = append(badges, widget.Badge(human.Line(badge, 40), map[bool]widget.Color{true: widget.Warning, false: widget.Foreground}[badge == app.Destructive]))
	}
	if title := human.Line(item.Title, 200); title != "" && title != item.Label() {
		badges = append(badges, widget.Styled(title, widget.Style{}))
	}
	v.badges.Set(badges...)
	widget.SetVisible(v.badges, len(badges) > 0)

	uri := ""
	if item.Kind == app.Resource || item.Kind == app.Template {
		uri = item.Key
		if filled, err := item.URI(); err == nil && item.Kind == app.Template && v.item.Form().Filled() {
			uri = filled
		}
	}
	v.uri.Set(secrets.Text(uri), widget.Foreground)

	// The head does not scroll, so even a description in full has its limit here.
	description := strings.TrimSpace(secrets.Text(human.Cut(item.Description, 4*shortDescription)))
	brief := human.Line(description, shortDescription)
	long := len(description) > shortDescription || strings.Contains(description, "\n")
	if v.more.Set("More", false); v.expanded {
		v.more.Set("Less", false)
		brief = description
	}
	v.description.Set(brief, widget.Muted)
	widget.SetVisible(v.more, long)
	v.fault.Set(item.Fault, widget.Warning)
}

func (v *itemView) refreshJSON() {
	form := v.item.Form()
	if v.jsonOf == form && v.jsonRevision == form.Revision() {
		return
	}
	v.jsonOf, v.jsonRevision = form, form.Revision()
	v.json.put(form.JSON())
	if _, err := form.Value(); err != nil {
		v.jsonProblems.Set(human.Sentence(err.Error()), widget.Danger)
		return
	}
	var lines []string
	for _, problem := range form.Problems() {
		lines = append(lines, strings.TrimPrefix(problem.Field.Path()+": "+problem.Message, ": "))
	}
	v.jsonProblems.Set(strings.Join(lines[:min(len(lines), 8)], "\n"), widget.Warning)
}

func (v *itemView) takeFocus() {
	switch first := v.form.first(); {
	case v.tabs.Current() == tabForm && first != nil:
		v.page.w.focus(first)
	case v.tabs.Current() == tabJSON:
		v.page.w.focus(v.json.entry)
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
