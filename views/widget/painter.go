package widget

import (
	"cmp"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
)

// Painter draws text and boxes in a horizontal band, reusing its canvas objects.
type Painter struct {
	// Width, Top and Height are those of the band.
	Width, Top, Height float32

	objects   []fyne.CanvasObject
	scale     float32
	texts     letterings
	boxes     []*canvas.Rectangle
	usedBoxes int
}

// Text draws text from x, cut to end by limit, and returns where it ends.
func (p *Painter) Text(x, limit float32, text string, style Style) float32 {
	if text == "" || limit-x < style.advance('…') {
		return x
	}
	return p.uncut(x, style.fit(text, limit-x), style)
}

// TextRight draws text that ends at x, and returns where it begins.
func (p *Painter) TextRight(x float32, text string, style Style) float32 {
	if text != "" {
		x -= style.Width(text)
		p.uncut(x, text, style)
	}
	return x
}

func (p *Painter) uncut(x float32, text string, style Style) float32 {
	width := style.Width(text)
	object := p.texts.take(lettering{text, style, theme.Color(cmp.Or(style.Color, Foreground)), p.scale}, width)
	// On whole pixels, or it would blur.
	object.Move(fyne.NewPos(float32(int(x+0.5)), p.Top+float32(math.Round(float64(p.Height-style.typeface().height)/2))))
	p.objects = append(p.objects, object)
	return x + width
}

// snap rounds a coordinate down to a whole pixel, so that what is drawn there does not blur.
func snap(coordinate float32) float32 { return float32(int(coordinate)) }

// Box is a rectangle in the band. Its Fill and Stroke may be "".
type Box struct {
	X, Y, Width, Height, Radius float32
	Fill, Stroke                Color
}

// Box draws a rectangle.
func (p *Painter) Box(box Box) {
	if p.usedBoxes == len(p.boxes) {
		p.boxes = append(p.boxes, new(canvas.Rectangle))
	}
	object := p.boxes[p.usedBoxes]
	p.usedBoxes++
	object.FillColor, object.StrokeColor, object.StrokeWidth, object.CornerRadius = color.Transparent, nil, 0, box.Radius
	if box.Fill != "" {
		object.FillColor = theme.Color(box.Fill)
	}
	if box.Stroke != "" {
		object.StrokeColor, object.StrokeWidth = theme.Color(box.Stroke), 1
	}
	object.Move(fyne.NewPos(box.X, p.Top+box.Y))
	object.Resize(fyne.NewSize(box.Width, box.Height))
	p.objects = append(p.objects, object)
}

// Fill colours the whole band.
func (p *Painter) Fill(fill Color) { p.Box(Box{Width: p.Width, Height: p.Height, Fill: fill}) }

const badgePadding = 7

// BadgeWidth is the room that a badge takes.
func BadgeWidth(text string) float32 { return Small.Width(text) + 2*badgePadding }

// Badge draws a word in a pill from x, and returns where it ends.
func (p *Painter) Badge(x float32, text string, ink Color) float32 {
	const height = 16
	p.Box(Box{X: x, Y: (p.Height - height) / 2, Width: BadgeWidth(text), Height: height, Radius: height / 2, Fill: Control})
	return p.uncut(x+badgePadding, text, Small.In(ink)) + badgePadding
}

// paintable is a widget that is drawn by a Painter.
type paintable interface {
	fyne.Widget
	paint(*Painter)
	least() fyne.Size
}

type paintRenderer struct {
	owner   paintable
	size    fyne.Size
	painter Painter
}

func newPaintRenderer(owner paintable) fyne.WidgetRenderer {
	renderer := &paintRenderer{owner: owner}
	renderer.repaint(owner.Size())
	return renderer
}

// Layout is also called after each new object. Painting a growing list then would bring the next.
func (r *paintRenderer) Layout(size fyne.Size) {
	if size != r.size {
		r.repaint(size)
	}
}

func (r *paintRenderer) repaint(size fyne.Size) {
	r.size = size
	p := &r.painter
	p.texts.restart(p.objects)
	p.objects, p.usedBoxes, p.scale = p.objects[:0], 0, pixelScale()
	if p.Width, p.Top, p.Height = size.Width, 0, size.Height; size.Width > 0 {
		r.owner.paint(p)
	}
}

func (r *paintRenderer) Refresh() {
	r.repaint(r.owner.Size())
	if canvas := fyne.CurrentApp().Driver().CanvasForObject(r.owner); canvas != nil {
		canvas.Refresh(nothing)
	}
}

// nothing is refreshed in place of a widget, all of whose textures would be made again.
var nothing = new(fyne.Container)

// TextOf returns the text that one of its objects shows.
func (r *paintRenderer) TextOf(object fyne.CanvasObject) string {
	return r.painter.texts.used[object].text
}

func (r *paintRenderer) MinSize() fyne.Size           { return r.owner.least() }
func (r *paintRenderer) Objects() []fyne.CanvasObject { return r.painter.objects }
func (r *paintRenderer) Destroy()                     {}
