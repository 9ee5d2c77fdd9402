package widget

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Gap is the usual room between controls.
const Gap = 8

// stack lays objects out in a line. One of them may take the room that is left.
type stack struct {
	gap        float32
	horizontal bool
	grower     fyne.CanvasObject

	// size and needs are those of the last layout.
	size  fyne.Size
	needs []fyne.Size
}

type grower struct{ fyne.CanvasObject }

// Grow marks the object of a Row or Column that takes the room that is left.
func Grow(object fyne.CanvasObject) fyne.CanvasObject { return grower{object} }

// Spacer is empty room that pushes what follows to the far end.
func Spacer() fyne.CanvasObject { return Grow(NewCanvas(fyne.Size{}, func(*Painter) {})) }

// Row puts objects side by side, centred on its height.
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
			objects[i], line.grower = marked.CanvasObject, marked.CanvasObject
		}
	}
	return container.New(line, objects...)
}

// MinSize lays the objects out again if their needs have changed. Fyne asks for
// it before each frame, but forgets a layout that is due when two are at once.
func (s *stack) MinSize(objects []fyne.CanvasObject) fyne.Size {
	needs := needsOf(objects)
	if !s.size.IsZero() && !slices.Equal(needs, s.needs) {
		s.Layout(objects, s.size)
		needs = s.needs
	}
	return s.total(needs)
}

func needsOf(objects []fyne.CanvasObject) []fyne.Size {
	needs := make([]fyne.Size, len(objects))
	for i, object := range objects {
		if needs[i] = hidden; object.Visible() {
			needs[i] = object.MinSize()
		}
	}
	return needs
}

var hidden = fyne.NewSquareSize(-1)

func (s *stack) total(needs []fyne.Size) fyne.Size {
	along, across := -s.gap, float32(0)
	for _, size := range needs {
		if size == hidden {
			continue
		}
		if s.horizontal {
			along, across = along+size.Width+s.gap, max(across, size.Height)
		} else {
			along, across = along+size.Height+s.gap, max(across, size.Width)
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
	s.size, s.needs = size, needsOf(objects)
	spare, at := size.Subtract(s.total(s.needs)), float32(0)
	for i, object := range objects {
		own := s.needs[i]
		if own == hidden {
			continue
		}
		if object == s.grower {
			own = own.Add(spare).Max(fyne.Size{})
		}
		if s.horizontal {
			object.Resize(own)
			object.Move(fyne.NewPos(at, float32(int((size.Height-own.Height)/2))))
			at += own.Width + s.gap
		} else {
			object.Resize(fyne.NewSize(size.Width, own.Height))
			object.Move(fyne.NewPos(0, float32(int(at))))
			at += own.Height + s.gap
		}
	}
}

// Pad puts room above and below, and to the sides of, an object.
func Pad(vertical, horizontal float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), object)
}

// WithMinSize gives an object a least size.
func WithMinSize(width, height float32, object fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewCanvas(fyne.NewSize(width, height), func(*Painter) {}), object)
}

// WithBackground puts an object on a coloured ground.
func WithBackground(ground Color, object fyne.CanvasObject) *fyne.Container {
	return container.NewStack(NewCanvas(fyne.Size{}, func(p *Painter) { p.Fill(ground) }), object)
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

// Slot returns a place for one object at a time. Fill it with Put.
func Slot() *fyne.Container { return container.NewStack() }

// SetObjects makes objects all that a container holds, unless they already are.
func SetObjects(holder *fyne.Container, objects ...fyne.CanvasObject) {
	if slices.Equal(holder.Objects, objects) {
		return
	}
	holder.Objects = objects
	holder.Refresh()
}

// Scroll lets an object scroll up and down, and never makes it wider than the room that there is.
func Scroll(object fyne.CanvasObject) *container.Scroll {
	return container.NewVScroll(container.New(anyWidth{}, object))
}

type anyWidth struct{}

func (anyWidth) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, objects[0].MinSize().Height)
}

func (anyWidth) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

// Indent puts room to the left of an object.
func Indent(left float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(0, 0, left, 0), object)
}

// Root gives a window's content a least size, and tells whenever Fyne measures it, which it does before each frame.
func Root(least fyne.Size, measuring func(), content fyne.CanvasObject) *fyne.Container {
	return container.New(rootLayout{least: least, measuring: measuring}, content, newTipLayer())
}

type rootLayout struct {
	least     fyne.Size
	measuring func()
}

func (rootLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	for _, object := range objects {
		object.Resize(size)
	}
}

func (l rootLayout) MinSize(objects []fyne.CanvasObject) fyne.Size {
	l.measuring()
	return l.least.Max(objects[0].MinSize())
}
