package views

import (
	"mcploupe/app"
	"mcploupe/app/catalog"
	"mcploupe/app/runs"
	"mcploupe/internal/base/rawjson"
)

// catalogOf picks one of an entry's catalogs.
type catalogOf func(*app.Entry) *catalog.Catalog

var (
	toolsOf     catalogOf = func(entry *app.Entry) *catalog.Catalog { return entry.Client.Catalogs.Tools }
	resourcesOf catalogOf = func(entry *app.Entry) *catalog.Catalog { return entry.Client.Catalogs.Resources }
	promptsOf   catalogOf = func(entry *app.Entry) *catalog.Catalog { return entry.Client.Catalogs.Prompts }
	skillsOf    catalogOf = func(entry *app.Entry) *catalog.Catalog { return entry.Client.Catalogs.Skills }
	eventsOf    catalogOf = func(entry *app.Entry) *catalog.Catalog { return entry.Client.Catalogs.Events }
)

func (pick catalogOf) build(page *page) pane      { return newCatalogPane(page, pick(page.entry)) }
func (pick catalogOf) count(entry *app.Entry) int { return len(pick(entry).Items) }

// catalogPane is the Tools, Resources or Prompts pane: a list, a form and a result, side by side.
type catalogPane struct {
	*catalogList
	item   *itemView
	result *resultView
}

func newCatalogPane(page *page, items *catalog.Catalog) *catalogPane {
	c := &catalogPane{catalogList: newCatalogList(page, items), item: newItemView(page), result: newResultView(page)}
	c.result.reuseArguments = func(run *runs.Run) {
		c.shown.Form().SetJSON(string(rawjson.Indent(run.Request.Arguments)))
		c.item.edited()
	}
	formAndResult := page.w.sideBySide("result", 0.44, [2]float32{260, 260}, c.item.view, c.result.view)
	c.layOut(formAndResult, c.refresh, c.focusItem)
	return c
}

func (c *catalogPane) refresh() {
	c.refreshList()
	if c.recentKeys == 0 {
		c.refreshItem()
	}
}

func (c *catalogPane) refreshItem() {
	c.shown = c.catalog.Selected
	if c.shown != nil {
		c.item.show(c.shown)
		c.result.show(c.shown.Runs, c.shown.ReadLink)
	}
}

// focusItem puts the focus in the selected item's first field.
func (c *catalogPane) focusItem() {
	c.refreshList()
	c.refreshItem()
	if c.shown != nil {
		c.item.takeFocus()
	}
}

func (c *catalogPane) run() {
	c.refreshList()
	c.refreshItem()
	if c.shown != nil {
		c.item.run()
	}
}

func (c *catalogPane) runs() *runs.History {
	if c.catalog.Selected == nil {
		return nil
	}
	return c.catalog.Selected.Runs
}
