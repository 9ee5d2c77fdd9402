package views

import (
	"fmt"

	"fyne.io/fyne/v2"

	"mcploupe/app/table"
	"mcploupe/app/ui"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/views/widget"
)

var sortMarks = map[table.Direction]string{table.Ascending: "▲", table.Descending: "▼"}

// tableView is the Table tab of a result.
type tableView struct {
	w       *window
	view    fyne.CanvasObject
	browser *table.Browser
	// shown is the view that the grid paints. It may be nil.
	shown *table.View

	source, export *widget.Button
	filter         *widget.Entry
	count          *widget.Label
	problem        *widget.Text
	grid           *widget.Table
}

func newTableView(w *window, browser *table.Browser) *tableView {
	v := &tableView{w: w, browser: browser, count: widget.NewLabel().FitText(), problem: newNote()}
	v.source = widget.NewMenuButton("", widget.Link, v.sourceMenu).WithTip("Show another array of this result")
	v.export = widget.NewMenuButton("Export", widget.Link, v.exportItems).WithTip("Copy or save the rows that are shown")
	v.filter = widget.NewEntry("Filter rows", func(text string) {
		browser.SetFilter(text)
		v.refresh()
	})
	v.filter.OnEnter = func() { w.focus(v.grid) }
	v.filter.OnKey = func(key *fyne.KeyEvent) bool { return v.grid.StepVertically(key) }

	v.grid = widget.NewTable(v.rows, v.cell)
	v.grid.Menu = v.cellMenu
	v.grid.Mark = v.sortMark
	v.grid.OnCopy = v.copyCell
	v.grid.OnFind = func() { w.focus(v.filter) }
	v.grid.OnHeader = func(column int) {
		browser.SortBy(v.shown.Table.Columns[column])
		v.refresh()
	}
	toolbar := widget.Row(widget.Gap, v.source, widget.Grow(v.filter), v.count, v.export)
	v.view = widget.Column(0, widget.Pad(2, widget.Gap, widget.Column(2, toolbar, v.problem)), widget.Grow(v.grid.View))
	return v
}

func (v *tableView) refresh() {
	browser := v.browser
	browser.Update()
	widget.SetVisible(v.source, len(browser.Sources) > 1)
	if len(browser.Sources) > 1 {
		v.source.Set(human.Line(browser.Sources[browser.Chosen].Name, 14), false)
	}
	problem := ""
	if browser.Err != nil {
		problem = human.Sentence(browser.Err.Error())
	}
	v.problem.Set(problem, widget.Warning)
	widget.SetVisible(v.export, browser.View != nil)
	if browser.View != v.shown {
		v.show(browser.View)
	}
}

func (v *tableView) show(view *table.View) {
	previous := v.shown
	v.shown = view
	v.grid.Cursor = min(v.grid.Cursor, 0, v.rows()-1)
	if view == nil {
		v.grid.Empty = ""
		v.grid.SetColumns(nil)
		v.count.Set()
		return
	}
	if previous == nil || previous.Table != view.Table {
		names := make([]string, len(view.Table.Columns))
		for column, name := range view.Table.Columns {
			names[column] = human.Line(name, 100)
		}
		v.grid.SetColumns(names)
	}
	count := human.Count(view.Table.Len(), "row")
	if len(view.Rows) < view.Table.Len() {
		count = fmt.Sprint(len(view.Rows), " of ", view.Table.Len())
	}
	v.count.Set(widget.Styled(count, widget.Small))
	v.grid.Empty = "No rows match the filter."
	v.grid.ScrollTo(0)
	v.view.Refresh()
}

func (v *tableView) rows() int {
	if v.shown == nil {
		return 0
	}
	return len(v.shown.Rows)
}

func (v *tableView) value(row, column int) rawjson.Value {
	return v.shown.Table.Cell(v.shown.Rows[row], column)
}

func (v *tableView) cell(row, column int) widget.Cell {
	value := v.value(row, column)
	kind := rawjson.Kind(value)
	style := widget.Code
	if kind == 'n' || kind == '{' || kind == '[' {
		style = style.In(widget.Muted)
	} else if kind != '"' {
		style = style.In(widget.Violet)
	}
	return widget.Cell{Span: widget.Styled(table.Preview(value), style), AlignRight: kind == '0'}
}

func (v *tableView) sortMark(column int) string {
	if order := v.browser.Order; order.Column == v.shown.Table.Columns[column] {
		return sortMarks[order.Direction]
	}
	return ""
}

func (v *tableView) sourceMenu() (items []*fyne.MenuItem) {
	for i, source := range v.browser.Sources {
		item := fyne.NewMenuItem(human.Line(source.Name, 80)+", "+human.Count(len(source.Objects), "row"), func() {
			v.browser.Choose(i)
			v.refresh()
		})
		item.Checked = i == v.browser.Chosen
		items = append(items, item)
	}
	return items
}

func (v *tableView) copyCell() { widget.Copy(table.Text(v.value(v.grid.Cursor, v.grid.Column))) }

// cellMenu takes its values now, since another result may arrive while the menu is open.
func (v *tableView) cellMenu(row int) []*fyne.MenuItem {
	value := v.value(row, v.grid.Column)
	name := v.shown.Table.Columns[v.grid.Column]
	object := v.shown.Table.Object(v.shown.Rows[row])
	keep := func() { v.w.showKeepVariable(rawjson.Compact(value), name) }
	items := []*fyne.MenuItem{
		{Label: "Copy cell", Action: func() { widget.Copy(table.Text(value)) }, Disabled: value == nil},
		fyne.NewMenuItem("Copy row as JSON", func() { widget.Copy(table.Text(object)) }),
		{Label: "Keep as variable…", Action: keep, Disabled: value == nil},
		fyne.NewMenuItemSeparator(),
	}
	return append(items, v.exportItems()...)
}

// exportItems pass no secrets to mask, since a table is made from a masked result.
func (v *tableView) exportItems() []*fyne.MenuItem {
	view := v.shown
	thread := v.w.app.UI
	copyRows := func() {
		ui.Background(thread, func() string { return string(view.CSV('\t', secret.Set{})) }, func(text string) {
			widget.Copy(text)
			thread.Announce("Copied " + human.Count(len(view.Rows), "row") + ".")
		})
	}
	saveRows := func(path string) {
		ui.Background(thread, func() []byte { return view.CSV(',', secret.Set{}) }, func(content []byte) {
			v.w.app.SaveFile(path, content)
		})
	}
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Copy all shown rows", copyRows),
		fyne.NewMenuItem("Save as CSV…", func() { v.w.chooseFile("Save as CSV", "rows.csv", saveRows) }),
	}
}
