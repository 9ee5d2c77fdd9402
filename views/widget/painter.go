package widget

import (
	"cmp"
	"image/color"
	"math"

	"mcploupe/app/document"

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
	texts     textCache
	boxes     []*canvas.Rectangle
	usedBoxes int
}

// Text draws text from x, cut to end by limit, and returns where it ends.
func (p *Painter) Text(x, limit float32, text string, style Style) float32 {
	if text == "" || limit-x < style.advance('…') {
		return x
	}
	return p.drawText(x, style.truncate(text, limit-x), style)
}

// TextRight draws text that ends at x, and returns where it begins.
func (p *Painter) TextRight(x float32, text string, style Style) float32 {
	if text != "" {
		x -= style.Width(text)
		p.drawText(x, text, style)
	}
	return x
}

// drawText puts right-to-left text in its order, which Fyne does not.
func (p *Painter) drawText(x float32, text string, style Style) float32 {
	if !document.HasRightToLeft(text) {
		return p.drawRun(x, text, style)
	}
	for _, run := range document.VisualOrder(text) {
		x = p.drawRun(x, run.Shown([]byte(text)), style)
	}
	return x
}

func (p *Painter) drawRun(x float32, text string, style Style) float32 {
	width := style.Width(text)
	object := p.texts.get(textKey{text, style, theme.Color(cmp.Or(style.Color, Foreground)), p.scale}, width)
	centring := float32(math.Round(float64(p.Height-style.typeface().height) / 2))
	object.Move(fyne.NewPos(snap(x+0.5), p.Top+centring))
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
	object.FillColor = color.Transparent
	object.StrokeColor = nil
	object.StrokeWidth = 0
	object.CornerRadius = box.Radius
	if box.Fill != "" {
		object.FillColor = theme.Color(box.Fill)
	}
	if box.Stroke != "" {
		object.StrokeColor = theme.Color(box.Stroke)
		object.StrokeWidth = 1
	}
	object.Move(fyne.NewPos(box.X, p.Top+box.Y))
	object.Resize(fyne.NewSize(box.Width, box.Height))
	p.objects = append(p.objects, object)
}

// Fill colors the whole band.
func (p *Painter) Fill(fill Color) { p.Box(Box{Width: p.Width, Height: p.Height, Fill: fill}) }

const badgePadding = 7

// BadgeWidth is the width of a badge.
func BadgeWidth(text string) float32 { return Small.Width(text) + 2*badgePadding }

// Badge draws a word in a pill from x, and returns where it ends.
func (p *Painter) Badge(x float32, text string, textColor Color) float32 {
	const height = 16
	p.Box(Box{X: x, Y: (p.Height - height) / 2, Width: BadgeWidth(text), Height: height, Radius: height / 2, Fill: Control})
	return p.drawText(x+badgePadding, text, Small.In(textColor)) + badgePadding
}

// paintable is a widget that is drawn by a Painter.
type paintable interface {
	fyne.Widget
	paint(*Painter)
	minSize() fyne.Size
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

// Layout repaints only for a new size. Fyne also calls it after each new object, and
// repainting a growing list then would add another, without end.
func (r *paintRenderer) Layout(size fyne.Size) {
	if size != r.size {
		r.repaint(size)
	}
}

func (r *paintRenderer) repaint(size fyne.Size) {
	r.size = size
	p := &r.painter
	p.texts.beginFrame(p.objects)
	p.objects = p.objects[:0]
	p.usedBoxes = 0
	p.scale = pixelScale()
	p.Top = 0
	p.Width, p.Height = size.Width, size.Height
	if size.Width > 0 {
		r.owner.paint(p)
	}
}

func (r *paintRenderer) Refresh() {
	r.repaint(r.owner.Size())
	if canvas := fyne.CurrentApp().Driver().CanvasForObject(r.owner); canvas != nil {
		canvas.Refresh(emptyObject)
	}
}

// emptyObject is refreshed to ask for a frame. Refreshing the widget would rebuild all its textures.
var emptyObject = new(fyne.Container)

// TextOf returns the text that one of its objects shows, for tests.
func (r *paintRenderer) TextOf(object fyne.CanvasObject) string {
	return r.painter.texts.used[object].text
}

func (r *paintRenderer) MinSize() fyne.Size           { return r.owner.minSize() }
func (r *paintRenderer) Objects() []fyne.CanvasObject { return r.painter.objects }
func (r *paintRenderer) Destroy()                     {}
