package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	toolkit "fyne.io/fyne/v2/widget"
)

// SplitOptions says how a split shares out its room.
type SplitOptions struct {
	// Ratios holds the first side's share under Name, for all splits of that name.
	Ratios  map[string]float32
	Name    string
	Default float32
	// Vertical puts the first side above the second.
	Vertical bool
	// MinSizes is the room that each side keeps.
	MinSizes [2]float32
	// OnMoved is called after the user has dragged it.
	OnMoved func()
}

// NewSplit puts two objects either side of a thin line that can be dragged.
func NewSplit(divide SplitOptions, first, second fyne.CanvasObject) *fyne.Container {
	handle := &divider{SplitOptions: divide}
	handle.ExtendBaseWidget(handle)
	handle.split = container.New(handle.layout(), clipped(first), clipped(second), handle)
	return handle.split
}

func clipped(object fyne.CanvasObject) fyne.CanvasObject {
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

func (d *divider) layout() fyne.Layout { return splitLayout{d} }

// turn swaps the two directions for a stacked split, so that one layout serves both.
func (d *divider) turn(along, across float32) (x, y float32) {
	if d.Vertical {
		return across, along
	}
	return along, across
}

func (d *divider) clamp(at, total float32) float32 {
	return float32(int(max(min(at, total-d.MinSizes[1]), min(d.MinSizes[0], total/2))))
}

type splitLayout struct{ handle *divider }

func (l splitLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (l splitLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	d := l.handle
	share, ok := d.Ratios[d.Name]
	if !ok {
		share = d.Default
	}
	total, across := d.turn(size.Width, size.Height)
	at := d.clamp(share*total, total)
	for i, extent := range [][2]float32{{0, at}, {at + 1, total - at - 1}, {at - gripSize/2, gripSize}} {
		objects[i].Move(fyne.NewPos(d.turn(extent[0], 0)))
		objects[i].Resize(fyne.NewSize(d.turn(extent[1], across)))
	}
}

func (d *divider) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(d) }
func (d *divider) least() fyne.Size                    { return fyne.Size{} }

func (d *divider) paint(p *Painter) {
	_, across := d.turn(p.Width, p.Height)
	line := Box{Fill: Line}
	line.X, line.Y = d.turn(gripSize/2, 0)
	line.Width, line.Height = d.turn(1, across)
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
	at, _ := d.turn(pointer.X, pointer.Y)
	total, _ := d.turn(d.split.Size().Width, d.split.Size().Height)
	d.Ratios[d.Name] = d.clamp(at, total) / total
	d.split.Layout.Layout(d.split.Objects, d.split.Size())
}

func (d *divider) DragEnd() { d.OnMoved() }
