package table

import (
	"context"
	"slices"
	"sync"

	"mcploupe/app/ui"
)

// Browser is a table in the window: which array it shows, with what filter and in what order.
// It belongs to the UI thread, and works out its view in the background.
type Browser struct {
	Sources []Source
	Chosen  int
	Order   Order
	// View is nil until it has been worked out, and if there is an Err.
	View *View
	Err  error

	ui *ui.Thread
	// wanted is the name of the source that the user last chose.
	wanted string
	filter string
	table  func() (*Table, error)
	work   ui.Restartable
	stale  bool
}

// NewBrowser returns a browser with no sources.
func NewBrowser(thread *ui.Thread) *Browser { return &Browser{ui: thread} }

// SetSources offers other arrays. The filter and the order stay, and so does the choice if its name is among them.
func (b *Browser) SetSources(sources []Source) {
	b.Sources = sources
	if len(sources) > 0 {
		b.load(max(0, slices.IndexFunc(sources, func(source Source) bool { return source.Name == b.wanted })))
		return
	}
	b.work.Cancel()
	b.table = nil
	b.View = nil
	b.Err = nil
}

// Choose shows one of the sources.
func (b *Browser) Choose(index int) {
	b.wanted = b.Sources[index].Name
	b.load(index)
}

func (b *Browser) load(index int) {
	objects := b.Sources[index].Objects
	b.Chosen = index
	b.table = sync.OnceValues(func() (*Table, error) { return New(objects) })
	b.stale = true
}

// SetFilter shows only the rows that have every word of a text.
func (b *Browser) SetFilter(text string) {
	b.filter = text
	b.stale = true
}

// SortBy toggles the order of a column.
func (b *Browser) SortBy(column string) {
	b.Order = b.Order.Toggle(column)
	b.stale = true
}

// Update starts to work out the view if that is out of date. Call it at every refresh while the table is shown.
func (b *Browser) Update() {
	if !b.stale || b.table == nil {
		return
	}
	b.stale = false
	type outcome struct {
		view *View
		err  error
	}
	build := b.table
	filter := b.filter
	order := b.Order
	work := func(context.Context) outcome {
		table, err := build()
		if err != nil {
			return outcome{err: err}
		}
		return outcome{view: new(table.View(filter, order))}
	}
	ui.Restart(b.ui, &b.work, work, func(result outcome) {
		b.View = result.view
		b.Err = result.err
	})
}
