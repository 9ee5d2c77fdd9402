package views

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mcploupe/app"
	"mcploupe/app/catalog"
	"mcploupe/app/change"
	"mcploupe/app/connection"
	"mcploupe/app/cost"
	"mcploupe/app/listing"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// formDelay is how long typing in the search must pause before the form follows the selection.
const formDelay = 120 * time.Millisecond

// catalogList is the searchable list of a catalog, with room beside it for the selected item.
type catalogList struct {
	page    *page
	catalog *catalog.Catalog
	view    *fyne.Container

	notice *notice
	// slot holds columns, or empty if there are no items.
	slot           *fyne.Container
	columns, empty fyne.CanvasObject
	emptyReason    *widget.Label

	query   *widget.Entry
	tokens  *widget.Label
	list    *widget.List
	version int
	// recentKeys counts the keys typed in the search during the last formDelay.
	recentKeys int
	shown      *catalog.Item
	badge      func(*catalog.Item) widget.Span
}

func newCatalogList(page *page, items *catalog.Catalog) *catalogList {
	return &catalogList{
		page:        page,
		catalog:     items,
		notice:      newNotice(),
		slot:        widget.Slot(),
		emptyReason: widget.NewLabel().FitText(),
		tokens:      widget.NewLabel(),
		version:     -1,
		badge:       itemBadge,
	}
}

// layOut puts the list beside the view of the selected item.
func (c *catalogList) layOut(item fyne.CanvasObject, onSelect, onEnter func()) {
	c.columns = c.page.w.sideBySide("list", 0.22, [2]float32{150, 520}, c.listColumn(onSelect, onEnter), item)
	c.empty = container.NewCenter(c.emptyReason)
	c.view = widget.Column(0, c.notice.view, widget.Grow(c.slot))
}

func (c *catalogList) listColumn(onSelect, onEnter func()) fyne.CanvasObject {
	c.list = widget.NewList(24, func() int { return len(c.catalog.Shown) }, c.paint)
	c.list.Empty = "No matches."
	c.list.OnSelect = func(row int) {
		c.catalog.Select(c.catalog.Shown[row])
		onSelect()
	}
	c.list.OnKey = func(key *fyne.KeyEvent) bool {
		if key.Name != fyne.KeyReturn {
			return false
		}
		onEnter()
		return true
	}
	c.query = widget.NewEntry("Search "+c.catalog.Noun()+"s", c.searchChanged)
	c.query.OnKey = c.list.StepVertically
	c.query.OnEnter = onEnter
	refresh := widget.NewButton("", widget.Link, c.catalog.Refresh).WithHint("↻").WithTip("Refresh the list")
	return widget.Column(0,
		widget.Pad(widget.Gap, widget.Gap, widget.Row(2, widget.Grow(c.query), refresh)),
		widget.Grow(c.list),
		widget.Pad(2, 12, widget.Tipped(c.tokens, "An estimate of what these definitions cost a model")),
	)
}

func (c *catalogList) searchChanged(text string) {
	c.catalog.SetSearch(text)
	c.recentKeys++
	c.list.Select(0)
	c.page.w.app.UI.After(formDelay, func() { c.recentKeys-- })
}

func (c *catalogList) object() fyne.CanvasObject { return c.view }

func (c *catalogList) refreshList() {
	c.refreshNotice()
	if len(c.catalog.Items) == 0 {
		c.emptyReason.Set(widget.Styled(c.whyEmpty(), widget.Secondary))
		c.page.w.replace(c.slot, c.empty)
		return
	}
	c.page.w.replace(c.slot, c.columns)
	if c.version == c.catalog.Version {
		return
	}
	c.version = c.catalog.Version
	c.list.Cursor = slices.Index(c.catalog.Shown, c.catalog.Selected)
	c.query.SetTextSilently(c.catalog.Search)
	c.tokens.Set(widget.Styled(cost.Format(c.catalog.Tokens)+" in total", widget.Small))
	if c.catalog.Selected != c.shown {
		c.list.ShowRow(c.list.Cursor)
	}
	c.list.Refresh()
}

func (c *catalogList) whyEmpty() string {
	nouns := c.catalog.Noun() + "s"
	switch {
	case c.page.entry.State() == connection.Connecting:
		return "Waiting for the server…"
	case c.page.entry.State() != connection.Connected:
		return "Connect to see the server's " + nouns + "."
	case !c.catalog.Offered():
		return "This server does not offer " + nouns + ": it does not declare the capability."
	case c.catalog.Loading:
		return "Loading " + nouns + "…"
	case c.catalog.Problem != nil:
		return "Could not list the " + nouns + "."
	}
	return "This server declares the " + nouns + " capability, but its list is empty."
}

func (c *catalogList) refreshNotice() {
	items := c.catalog
	switch {
	case c.page.entry.State() != connection.Connected:
		c.notice.clear()
	case items.Problem != nil:
		details := func() { c.page.w.showProblem(app.Alert{Problem: items.Problem, Entry: c.page.entry}) }
		text := human.Line(items.Problem.Sentence(), 400)
		c.notice.set(errorSign, text, action{"Details", details}, action{"Refresh", items.Refresh})
	case len(items.Changes) > 0 && items.Fault == "":
		badge := widget.Badge("changed", widget.Accent)
		if slices.ContainsFunc(items.Changes, change.Change.Breaking) {
			badge = widget.Badge("breaking", widget.Danger)
		}
		show := func() { c.page.w.showChanges("Changes to the "+items.Noun()+"s", "", items.Changes) }
		c.notice.set(badge, items.ChangeSummary(), action{"Show changes", show}, action{"Dismiss", items.DismissChanges})
	default:
		c.notice.set(warningSign, items.Fault)
	}
}

func itemBadge(item *catalog.Item) widget.Span {
	switch {
	case item.Fault != "":
		return widget.Badge("invalid", widget.Warning)
	case item.Mark != "":
		return widget.Badge(string(item.Mark), widget.Accent)
	case item.Subscription != "":
		return widget.Badge("subscribed", widget.Success)
	case item.Kind == listing.Template:
		return widget.Badge("template", widget.Muted)
	case slices.Contains(item.Badges, listing.Destructive):
		return widget.Badge(listing.Destructive, widget.Muted)
	}
	return widget.Span{}
}

func (c *catalogList) paint(p *widget.Painter, row int) {
	item := c.catalog.Shown[row]
	right := p.Width - 10
	if badge := c.badge(item); badge.Text != "" {
		right -= widget.BadgeWidth(badge.Text)
		p.Badge(right, badge.Text, badge.Style.Color)
	}
	p.Text(12, right-4, item.Label(), widget.Style{})
}

func (c *catalogList) search() {
	if len(c.catalog.Items) > 0 {
		c.page.w.focus(c.query)
		c.query.SelectAll()
	}
}
