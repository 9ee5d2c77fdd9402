package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	toolkit "fyne.io/fyne/v2/widget"
)

// SplitOptions says how a split shares out its space.
type SplitOptions struct {
	// Ratios holds the first side's share of the space under Name. All splits of that name use it.
	Ratios  map[string]float32
	Name    string
	Default float32
	// Vertical puts the first side above the second.
	Vertical bool
	// MinSizes is the space that each side keeps.
	MinSizes [2]float32
	// OnMoved is called after the user has dragged the divider.
	OnMoved func()
}

// NewSplit puts two objects either side of a thin line that can be dragged.
func NewSplit(options SplitOptions, first, second fyne.CanvasObject) *fyne.Container {
	handle := &divider{SplitOptions: options}
	handle.ExtendBaseWidget(handle)
	handle.split = container.New(splitLayout{handle}, Clipped(first), Clipped(second), handle)
	return handle.split
}

// Clipped cuts off what does not fit in the space that an object is given.
func Clipped(object fyne.CanvasObject) fyne.CanvasObject {
	clip := container.NewClip(container.New(anyWidth{}, object))
	clip.ExtendBaseWidget(clip) // NewClip does not, and until then nothing in it can get the focus
	return clip
}

const gripSize = 9

type divider struct {
	toolkit.BaseWidget
	SplitOptions
	split *fyne.Container
}

// orient swaps the two directions for a vertical split, so that one layout serves both.
func (d *divider) orient(along, across float32) (x, y float32) {
	if d.Vertical {
		return across, along
	}
	return along, across
}

func (d *divider) clamp(at, total float32) float32 {
	return snap(max(min(at, total-d.MinSizes[1]), min(d.MinSizes[0], total/2)))
}

type splitLayout struct{ handle *divider }

func (l splitLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l splitLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	d := l.handle
	share, ok := d.Ratios[d.Name]
	if !ok {
		share = d.Default
	}
	total, across := d.orient(size.Width, size.Height)
	at := d.clamp(share*total, total)
	place := func(object fyne.CanvasObject, start, length float32) {
		object.Move(fyne.NewPos(d.orient(start, 0)))
		object.Resize(fyne.NewSize(d.orient(length, across)))
	}
	for i, side := range objects[:2] {
		if maximized := !objects[1-i].Visible(); maximized {
			place(side, 0, total)
			return
		}
	}
	place(objects[0], 0, at)
	place(objects[1], at+1, total-at-1)
	place(d, at-gripSize/2, gripSize)
}

func (d *divider) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(d) }
func (d *divider) minSize() fyne.Size                  { return fyne.Size{} }

func (d *divider) paint(p *Painter) {
	_, across := d.orient(p.Width, p.Height)
	line := Box{Fill: Line}
	line.X, line.Y = d.orient(gripSize/2, 0)
	line.Width, line.Height = d.orient(1, across)
	p.Box(line)
}

func (d *divider) Cursor() desktop.Cursor {
	if d.Vertical {
		return desktop.VResizeCursor
	}
	return desktop.HResizeCursor
}

func (d *divider) Dragged(drag *fyne.DragEvent) {
	pointer := drag.AbsolutePosition.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(d.split))
	at, _ := d.orient(pointer.X, pointer.Y)
	total, _ := d.orient(d.split.Size().Width, d.split.Size().Height)
	d.Ratios[d.Name] = d.clamp(at, total) / total
	d.split.Layout.Layout(d.split.Objects, d.split.Size())
}

func (d *divider) DragEnd() { d.OnMoved() }
