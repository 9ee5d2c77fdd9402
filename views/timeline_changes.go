package views

import (
	"mcploupe/app/eventlog"
	"mcploupe/app/timeline"
	"mcploupe/app/ui"
)

// maxCachedChanges is more exchanges than fit on a screen.
const maxCachedChanges = 200

// changeCache reads what the listeners changed in the exchanges that are on screen.
type changeCache struct {
	page     *page
	onLoaded func()
	rows     map[int64]*rowChanges
}

type rowChanges struct {
	// lastStep is the position of the last step that was read.
	lastStep int64
	byStep   map[int]timeline.Change
	loading  bool
}

// get returns nothing until the row has been read.
func (c *changeCache) get(row eventlog.Row, step int) timeline.Change {
	if !row.Steps[step].Changed {
		return timeline.Change{}
	}
	cached := c.rows[row.Seq]
	if cached == nil {
		if len(c.rows) >= maxCachedChanges {
			clear(c.rows)
		}
		cached = new(rowChanges)
		c.rows[row.Seq] = cached
	}
	if last := row.Steps[len(row.Steps)-1].Position; last != cached.lastStep && !cached.loading {
		cached.lastStep = last
		cached.loading = true
		entry := c.page.entry
		load := func() map[int]timeline.Change { return timeline.LoadChanges(entry.Store, row, entry.Secrets) }
		ui.Background(c.page.w.app.UI, load, func(changes map[int]timeline.Change) {
			cached.byStep = changes
			cached.loading = false
			c.onLoaded()
		})
	}
	return cached.byStep[step]
}
