package widget

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Gap is the usual space between controls.
const Gap = 8

// stack lays objects out in a line. One of them may take the remaining space.
type stack struct {
	gap        float32
	horizontal bool
	grower     fyne.CanvasObject

	// size and minSizes are those of the last layout.
	size     fyne.Size
	minSizes []fyne.Size
}

type grower struct{ fyne.CanvasObject }

// Grow marks the object that takes the remaining space. Pass it to Row or Column: Container.Add ignores the mark.
func Grow(object fyne.CanvasObject) fyne.CanvasObject { return grower{object} }

// Spacer is empty space that pushes what follows to the far end.
func Spacer() fyne.CanvasObject { return Grow(NewCanvas(fyne.Size{}, func(*Painter) {})) }

// Row puts objects side by side, centered on its height.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return newStack(&stack{gap: gap, horizontal: true}, objects)
}

// Column puts objects below each other, each as high as it needs to be at that width.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return newStack(&stack{gap: gap}, objects)
}

func newStack(line *stack, objects []fyne.CanvasObject) *fyne.Container {
	for i, object := range objects {
		if marked, ok := object.(grower); ok {
			objects[i] = marked.CanvasObject
			line.grower = marked.CanvasObject
		}
	}
	return container.New(line, objects...)
}

// MinSize lays the objects out again if their minimum sizes have changed. Fyne calls
// it before each frame, but skips one layout when two are due at once.
func (s *stack) MinSize(objects []fyne.CanvasObject) fyne.Size {
	minSizes := minSizesOf(objects)
	if !s.size.IsZero() && !slices.Equal(minSizes, s.minSizes) {
		s.Layout(objects, s.size)
		minSizes = s.minSizes
	}
	return s.total(minSizes)
}

func minSizesOf(objects []fyne.CanvasObject) []fyne.Size {
	minSizes := make([]fyne.Size, len(objects))
	for i, object := range objects {
		minSizes[i] = hiddenSize
		if object.Visible() {
			minSizes[i] = object.MinSize()
		}
	}
	return minSizes
}

// hiddenSize stands for the minimum size of a hidden object.
var hiddenSize = fyne.NewSquareSize(-1)

func (s *stack) total(minSizes []fyne.Size) fyne.Size {
	along := -s.gap
	var across float32
	for _, size := range minSizes {
		if size == hiddenSize {
			continue
		}
		if s.horizontal {
			along += size.Width + s.gap
			across = max(across, size.Height)
		} else {
			along += size.Height + s.gap
			across = max(across, size.Width)
		}
	}
	if s.horizontal {
		return fyne.NewSize(max(along, 0), across)
	}
	return fyne.NewSize(across, max(along, 0))
}

func (s *stack) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	if !s.horizontal {
		// Wrapped text knows its height only once it has its width.
		for _, object := range objects {
			if object.Visible() && object != s.grower {
				object.Resize(fyne.NewSize(size.Width, object.Size().Height))
			}
		}
	}
	s.size = size
	s.minSizes = minSizesOf(objects)
	spare := size.Subtract(s.total(s.minSizes))
	var at float32
	for i, object := range objects {
		own := s.minSizes[i]
		if own == hiddenSize {
			continue
		}
		if object == s.grower {
			own = own.Add(spare).Max(fyne.Size{})
		}
		if s.horizontal {
			object.Resize(own)
			object.Move(fyne.NewPos(at, snap((size.Height-own.Height)/2)))
			at += own.Width + s.gap
		} else {
			object.Resize(fyne.NewSize(size.Width, own.Height))
			object.Move(fyne.NewPos(0, snap(at)))
			at += own.Height + s.gap
		}
	}
}

// Pad adds padding around an object.
func Pad(vertical, horizontal float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), object)
}

// WithMinSize gives an object a minimum size.
func WithMinSize(width, height float32, object fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewCanvas(fyne.NewSize(width, height), func(*Painter) {}), object)
}

// WithBackground puts an object on a colored background.
func WithBackground(background Color, object fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewCanvas(fyne.Size{}, func(p *Painter) { p.Fill(background) }), object)
}

// Framed puts an object in a box like that of an entry.
func Framed(object fyne.CanvasObject) *fyne.Container {
	frame := NewCanvas(fyne.Size{}, func(p *Painter) {
		p.Box(Box{Width: p.Width, Height: p.Height, Radius: radius, Fill: Inset, Stroke: Border})
	})
	return container.NewStack(frame, Pad(5, Gap, object))
}

// Separator is a line one pixel thick.
func Separator() fyne.CanvasObject {
	return NewCanvas(fyne.NewSize(1, 1), func(p *Painter) { p.Fill(Line) })
}

// Slot returns a place for one object at a time. Fill it with SetObjects.
func Slot() *fyne.Container { return container.NewStack() }

// SetObjects replaces a container's objects, unless they are the same.
func SetObjects(holder *fyne.Container, objects ...fyne.CanvasObject) {
	if slices.Equal(holder.Objects, objects) {
		return
	}
	holder.Objects = objects
	holder.Refresh()
}

// Scroll lets an object scroll up and down, and never makes it wider than the space available.
func Scroll(object fyne.CanvasObject) *container.Scroll {
	return container.NewVScroll(container.New(anyWidth{}, object))
}

type anyWidth struct{}

func (anyWidth) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, objects[0].MinSize().Height)
}

func (anyWidth) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

// Indent adds padding to the left of an object.
func Indent(left float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(0, 0, left, 0), object)
}

// Root wraps a window's content. It gives it a minimum size and a layer for tooltips, and calls
// beforeFrame whenever Fyne measures it, which is before each frame.
func Root(minSize fyne.Size, beforeFrame func(), content fyne.CanvasObject) *fyne.Container {
	return container.New(rootLayout{minSize: minSize, beforeFrame: beforeFrame}, content, newTipLayer())
}

type rootLayout struct {
	minSize     fyne.Size
	beforeFrame func()
}

func (rootLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	for _, object := range objects {
		object.Resize(size)
	}
}

func (l rootLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	l.beforeFrame()
	return l.minSize.Max(objects[0].MinSize())
}
