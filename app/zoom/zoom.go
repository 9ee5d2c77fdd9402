// Package zoom decides which part of an image is in view, and draws that part.
package zoom

import (
	"image"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// MaxScale is the most that an image is enlarged.
const MaxScale = 64

// Point is a position or a size.
type Point struct{ X, Y float64 }

// View is an image in a viewport. It starts out fitted.
type View struct {
	size, viewport Point
	scale          float64
	// origin is where the image's top left corner lies in the viewport.
	origin Point
	fitted bool
}

// New returns the view of an image of a size.
func New(size image.Point) *View {
	return &View{size: Point{float64(size.X), float64(size.Y)}, scale: 1, fitted: true}
}

// Scale is 1 at 100%.
func (v *View) Scale() float64 { return v.scale }

// Center is the middle of the viewport.
func (v *View) Center() Point { return Point{v.viewport.X / 2, v.viewport.Y / 2} }

// Resize sets the size of the viewport.
func (v *View) Resize(viewport Point) {
	if viewport.X <= 0 || viewport.Y <= 0 {
		return
	}
	v.viewport = viewport
	if v.fitted {
		v.scale = v.fitScale()
	}
	v.Pan(Point{})
}

func (v *View) fitScale() float64 { return min(v.viewport.X/v.size.X, v.viewport.Y/v.size.Y, MaxScale) }

// Fit makes the whole image as large as the viewport allows, now and after each Resize.
func (v *View) Fit() {
	v.fitted = true
	v.Resize(v.viewport)
}

// SetScale zooms, and keeps what is at a point of the viewport in place.
func (v *View) SetScale(scale float64, at Point) {
	scale = min(max(scale, min(1, v.fitScale())/2), MaxScale)
	ratio := scale / v.scale
	v.origin = Point{at.X - (at.X-v.origin.X)*ratio, at.Y - (at.Y-v.origin.Y)*ratio}
	v.scale = scale
	v.fitted = false
	v.Pan(Point{})
}

// Pan moves the image, no further than its edges.
func (v *View) Pan(by Point) {
	v.origin.X = place(v.origin.X+by.X, v.viewport.X-v.size.X*v.scale)
	v.origin.Y = place(v.origin.Y+by.Y, v.viewport.Y-v.size.Y*v.scale)
}

// place centers an image that leaves space to spare, and keeps a larger one over the whole viewport.
func place(origin, spare float64) float64 {
	if spare >= 0 {
		return spare / 2
	}
	return min(max(origin, spare), 0)
}

// Draw fills a picture of the viewport, so its cost does not grow with the zoom.
// It uses the preview, a smaller copy of full, while that has enough pixels.
func (v *View) Draw(picture *image.RGBA, preview, full image.Image) {
	if v.viewport.X == 0 {
		return
	}
	density := float64(picture.Rect.Dx()) / v.viewport.X
	shown := Point{v.size.X * v.scale * density, v.size.Y * v.scale * density}
	source := preview
	if shown.X > float64(preview.Bounds().Dx()) {
		source = full
	}
	bounds := source.Bounds()
	scale := Point{shown.X / float64(bounds.Dx()), shown.Y / float64(bounds.Dy())}
	left := math.Round(v.origin.X*density) - float64(bounds.Min.X)*scale.X
	top := math.Round(v.origin.Y*density) - float64(bounds.Min.Y)*scale.Y
	// Enlarged pixels stay sharp, since the user zooms in to inspect them.
	method := draw.ApproxBiLinear
	if scale.X >= 2 || scale.X == 1 {
		method = draw.NearestNeighbor
	}
	method.Transform(picture, f64.Aff3{scale.X, 0, left, 0, scale.Y, top}, source, bounds, draw.Src, nil)
}
