package widget

import (
	"slices"

	"fyne.io/fyne/v2"
)

// Side is one side of a split.
type Side struct {
	// Split is the split's name. Index is 0 for the first side, and 1 for the second.
	Split string
	Index int

	handle *divider
}

// Sides returns the visible sides of all splits in a tree. A side comes before those inside it.
func Sides(tree fyne.CanvasObject) []Side {
	var sides []Side
	Walk(tree, func(object fyne.CanvasObject) bool {
		holder, ok := object.(*fyne.Container)
		if !ok {
			return false
		}
		if split, ok := holder.Layout.(splitLayout); ok {
			sides = append(sides, Side{split.handle.Name, 0, split.handle}, Side{split.handle.Name, 1, split.handle})
		}
		return false
	})
	return slices.DeleteFunc(sides, func(side Side) bool { return !side.Object().Visible() })
}

// Object is what the side shows.
func (s Side) Object() fyne.CanvasObject { return s.handle.split.Objects[s.Index] }

// Contains reports whether an object is a visible part of the side.
func (s Side) Contains(object fyne.CanvasObject) bool { return contains(s.Object(), object) }

// Maximize gives the side the space of every split around it in a tree, until restore is called.
func (s Side) Maximize(tree fyne.CanvasObject) (restore func()) {
	around := slices.DeleteFunc(Sides(tree), func(outer Side) bool { return !outer.Contains(s.Object()) })
	showOthers := func(visible bool) {
		for _, side := range around {
			split := side.handle.split
			SetVisible(split.Objects[1-side.Index], visible)
			SetVisible(side.handle, visible)
			split.Layout.Layout(split.Objects, split.Size())
		}
	}
	showOthers(false)
	return func() { showOthers(true) }
}
