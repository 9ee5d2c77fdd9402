package widget

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"

	"mcploupe/app/zoom"
)

const (
	zoomStep = math.Sqrt2
	panStep  = 60
	// wheelPerDoubling is the distance that the wheel scrolls to double the zoom.
	wheelPerDoubling = 80
)

// ImageView shows an image that can be zoomed and dragged. Its one texture is as large as the widget, at any zoom.
type ImageView struct {
	focusable
	view          *zoom.View
	preview, full image.Image
	raster        *canvas.Raster
	onScale       func(float64)
}

// NewImageView shows the preview of an image of a size, fitted. It calls onScale when the zoom may have changed.
func NewImageView(preview image.Image, size image.Point, onScale func(float64)) *ImageView {
	v := &ImageView{view: zoom.New(size), preview: preview, full: preview, onScale: onScale}
	v.raster = &canvas.Raster{ScaleMode: canvas.ImageScalePixels, Generator: v.draw}
	v.extend(v)
	return v
}

func (v *ImageView) draw(width, height int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	v.view.Draw(picture, v.preview, v.full)
	return picture
}

// SetFull supplies the image at its own size, for when the preview has too few pixels.
func (v *ImageView) SetFull(full image.Image) {
	v.full = full
	v.changed()
}

func (v *ImageView) changed() {
	v.onScale(v.view.Scale())
	v.raster.Refresh()
}

// Fit shows the whole image.
func (v *ImageView) Fit() {
	v.view.Fit()
	v.changed()
}

// ActualSize zooms to 100%.
func (v *ImageView) ActualSize() { v.setScale(1, v.view.Center()) }

// ZoomIn enlarges the image by a step.
func (v *ImageView) ZoomIn() { v.setScale(v.view.Scale()*zoomStep, v.view.Center()) }

// ZoomOut undoes ZoomIn.
func (v *ImageView) ZoomOut() { v.setScale(v.view.Scale()/zoomStep, v.view.Center()) }

func (v *ImageView) setScale(scale float64, at zoom.Point) {
	v.view.SetScale(scale, at)
	v.changed()
}

func (v *ImageView) pan(by zoom.Point) {
	v.view.Pan(by)
	v.changed()
}

func zoomPoint(vector fyne.Vector2) zoom.Point {
	x, y := vector.Components()
	return zoom.Point{X: float64(x), Y: float64(y)}
}

// Scrolled implements fyne.Scrollable.
func (v *ImageView) Scrolled(event *fyne.ScrollEvent) {
	v.setScale(v.view.Scale()*math.Exp2(float64(event.Scrolled.DY)/wheelPerDoubling), zoomPoint(event.Position))
}

// Dragged implements fyne.Draggable.
func (v *ImageView) Dragged(drag *fyne.DragEvent) { v.pan(zoomPoint(drag.Dragged)) }

// DragEnd implements fyne.Draggable.
func (v *ImageView) DragEnd() { v.keepFocusAfterDrag() }

// MouseDown implements desktop.Mouseable.
func (v *ImageView) MouseDown(*desktop.MouseEvent) { v.takeFocus() }

// MouseUp implements desktop.Mouseable.
func (v *ImageView) MouseUp(*desktop.MouseEvent) {}

var panKeys = map[fyne.KeyName]zoom.Point{
	fyne.KeyLeft: {X: panStep}, fyne.KeyRight: {X: -panStep}, fyne.KeyUp: {Y: panStep}, fyne.KeyDown: {Y: -panStep},
}

// TypedKey implements fyne.Focusable.
func (v *ImageView) TypedKey(key *fyne.KeyEvent) {
	if by, ok := panKeys[key.Name]; ok {
		v.pan(by)
	} else {
		forwardKey(v, key)
	}
}

// TypedRune implements fyne.Focusable.
func (v *ImageView) TypedRune(char rune) {
	switch char {
	case '+', '=':
		v.ZoomIn()
	case '-':
		v.ZoomOut()
	case '0':
		v.Fit()
	case '1':
		v.ActualSize()
	}
}

// Resize implements fyne.Widget.
func (v *ImageView) Resize(size fyne.Size) {
	if size == v.Size() {
		return
	}
	v.view.Resize(zoomPoint(size))
	v.raster.Resize(size)
	v.focusable.Resize(size)
	v.changed()
}

// CreateRenderer implements fyne.Widget.
func (v *ImageView) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(v) }

func (v *ImageView) minSize() fyne.Size { return fyne.Size{} }

func (v *ImageView) paint(p *Painter) {
	p.Fill(Control)
	p.objects = append(p.objects, v.raster)
}
