package views

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app"
	"mcploupe/app/change"
	"mcploupe/app/cost"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/views/widget"
)

const formDelay = 120 * time.Millisecond

// catalogPane is the Tools, Resources or Prompts pane: a list, a form and a result, side by side.
type catalogPane struct {
	page    *serverPage
	catalog *app.Catalog
	view    *fyne.Container

	notice  *notice
	slot    *fyne.Container
	full    fyne.CanvasObject
	empty   *widget.Label
	nothing fyne.CanvasObject

	query   *widget.Entry
	cost    *widget.Label
	list    *widget.List
	version int
	// searching counts the keys of the last moments. The list follows each at once, and the form once they pause.
	searching int
	shown     *app.Item
	item      *itemView
	result    *resultView
}

func newCatalogPane(page *serverPage, catalog *app.Catalog) *catalogPane {
	c := &catalogPane{page: page, catalog: catalog, notice: newNotice(), slot: widget.Slot(), empty: widget.NewLabel().FitText(), version: -1}
	c.list = widget.NewList(24, func() int { return len(catalog.Shown) }, c.paint)
	c.list.Empty = "Nothing matches."
	c.list.OnSelect = func(row int) {
		catalog.Select(catalog.Shown[row])
		c.refresh()
	}
	c.list.OnKey = func(key *fyne.KeyEvent) bool {
		if key.Name == fyne.KeyReturn {
			c.enterItem()
		}
		return key.Name == fyne.KeyReturn
	}
	c.query = widget.NewEntry("Search "+catalog.Noun()+"s", func(text string) {
		catalog.SetSearch(text)
		c.searching++
		c.list.Select(0)
		page.w.app.After(formDelay, func() { c.searching-- })
	})
	c.query.OnKey, c.query.OnEnter = c.list.StepVertically, c.enterItem
	reload := widget.NewButton("", widget.Link, catalog.Refresh).WithHint("↻")

	c.item, c.result, c.cost = newItemView(page), newResultView(page), widget.NewLabel()
	c.result.reuse = func(run *app.Run) {
		c.shown.Form().SetJSON(string(rawjson.Indent(run.Request.Arguments)))
		c.item.edited()
	}
	listing := widget.Column(0, widget.Pad(widget.Gap, widget.Gap, widget.Row(2, widget.Grow(c.query), reload)), widget.Grow(c.list), widget.Pad(2, 12, c.cost))
	work := page.w.split(widget.SplitOptions{Name: "result", Default: 0.44, MinSizes: [2]float32{260, 260}}, c.item.view, c.result.view)
	c.full = page.w.split(widget.SplitOptions{Name: "list", Default: 0.22, MinSizes: [2]float32{150, 520}}, listing, work)
	c.nothing = container.NewCenter(c.empty)
	c.view = widget.Column(0, c.notice.view, widget.Grow(c.slot))
	return c
}

func (c *catalogPane) object() fyne.CanvasObject { return c.view }

func (c *catalogPane) refresh() { c.update(false) }

func (c *catalogPane) update(formNow bool) {
	c.refreshNotice()
	selected := c.catalog.Selected
	if len(c.catalog.Items) == 0 {
		c.empty.Set(widget.Styled(c.whyEmpty(), widget.Secondary))
		c.page.w.replace(c.slot, c.nothing)
		return
	}
	c.page.w.replace(c.slot, c.full)
	if c.version != c.catalog.Version {
		c.version, c.list.Cursor = c.catalog.Version, slices.Index(c.catalog.Shown, selected)
		c.query.SetTextSilently(c.catalog.Search)
		c.cost.Set(widget.Styled(cost.Format(c.catalog.Tokens)+" in all", widget.Small))
		if selected != c.shown {
			c.list.ShowRow(c.list.Cursor)
		}
		c.list.Refresh()
	}
	if c.searching > 0 && !formNow {
		return
	}
	if c.shown = selected; selected != nil {
		c.item.show(selected)
		c.result.show(&selected.Runs, selected.ReadLink)
	}
}

func (c *catalogPane) whyEmpty() string {
	nouns := c.catalog.Noun() + "s"
	switch {
	case c.page.server.State != app.Connected:
		return "The server's " + nouns + " appear here once it is connected."
	case !c.catalog.Offered():
		return "This server does not offer " + nouns + ": they are not among its capabilities."
	case c.catalog.Loading:
		return "Listing the " + nouns + "…"
	case c.catalog.Problem != nil:
		return "The " + nouns + " could not be listed."
	}
	return "This server offers " + nouns + ", but lists none."
}

func (c *catalogPane) refreshNotice() {
	switch catalog := c.catalog; {
	case c.page.server.State != app.Connected:
		c.notice.set(widget.Span{}, "")
	case catalog.Problem != nil:
		details := func() { c.page.w.showProblem(app.Alert{Problem: catalog.Problem, Server: catalog.Server}) }
		c.notice.set(stateSign(app.Failed), human.Line(catalog.Problem.Sentence(), 400), action{"Details", details}, action{"List again", catalog.Refresh})
	case len(catalog.Changes) > 0 && catalog.Fault == "":
		sign := widget.Badge("changed", widget.Accent)
		if slices.ContainsFunc(catalog.Changes, change.Change.Breaking) {
			sign = widget.Badge("breaking", widget.Danger)
		}
		show := func() { c.page.w.showChanges("What has changed in the "+catalog.Noun()+"s", catalog.Changes) }
		c.notice.set(sign, catalog.News(), action{"Show", show}, action{"Dismiss", catalog.DismissChanges})
	default:
		c.notice.set(warningSign, catalog.Fault)
	}
}

func (c *catalogPane) paint(p *widget.Painter, row int) {
	item, limit := c.catalog.Shown[row], p.Width-10
	var badge widget.Span
	switch {
	case item.Fault != "":
		badge = widget.Badge("faulty", widget.Warning)
	case item.Mark != "":
		badge = widget.Badge(item.Mark, widget.Accent)
	case item.Subscription != "":
		badge = widget.Badge("subscribed", widget.Success)
	case item.Kind == app.Template:
		badge = widget.Badge("template", widget.Muted)
	case slices.Contains(item.Badges, app.Destructive):
		badge = widget.Badge(app.Destructive, widget.Muted)
	}
	if badge.Text != "" {
		limit -= widget.BadgeWidth(badge.Text)
		p.Badge(limit, badge.Text, badge.Style.Color)
	}
	p.Text(12, limit-4, item.Label(), widget.Style{})
}

// enterItem puts the focus where the selected item is filled in.
func (c *catalogPane) enterItem() {
	if c.update(true); c.shown != nil {
		c.item.takeFocus()
	}
}

func (c *catalogPane) run() {
	if c.catalog.Selected != nil {
		c.update(true)
		c.item.run()
	}
}

func (c *catalogPane) search() {
	if len(c.catalog.Items) > 0 {
		c.page.w.focus(c.query)
		c.query.SelectAll()
	}
}

func (c *catalogPane) runs() *app.Runs {
	if c.catalog.Selected == nil {
		return nil
	}
	return &c.catalog.Selected.Runs
}
