package widget

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// textKey is everything that decides how a piece of text looks.
type textKey struct {
	text  string
	style Style
	color color.Color
	scale float32
}

// newObject returns an object that is never changed, so its texture stays valid.
func (k textKey) newObject(width float32) fyne.CanvasObject {
	face := k.style.typeface()
	if _, ok := face.width(k.text); !ok {
		text := &canvas.Text{Text: k.text, TextSize: face.size, TextStyle: k.style.font(), Color: k.color}
		text.Resize(fyne.NewSize(width, face.height))
		return text
	}
	// The size is in whole pixels, so that the picture is not stretched. The last glyph may reach past its advance.
	wholePixels := func(length float32) float32 { return float32(math.Ceil(float64(length*k.scale))) / k.scale }
	raster := &canvas.Raster{ScaleMode: canvas.ImageScalePixels, Generator: func(width, height int) image.Image {
		picture := image.NewRGBA(image.Rect(0, 0, width, height))
		face.draw(picture, k.text, k.color, pixelScale())
		return picture
	}}
	raster.Resize(fyne.NewSize(wholePixels(width+1), wholePixels(face.height)))
	return raster
}

// pixelScale is the number of screen pixels in one of Fyne's units.
func pixelScale() float32 {
	const units = 1000
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if pixels, _ := window.Canvas().PixelCoordinateForPosition(fyne.NewPos(units, 0)); pixels > 0 {
			return float32(pixels) / units
		}
	}
	return 1
}

// textCache keeps the text objects of one frame for the next, in which most of them appear again.
type textCache struct {
	unused map[textKey][]fyne.CanvasObject
	used   map[fyne.CanvasObject]textKey
}

// beginFrame makes the last frame's objects available again. Identical ones keep
// their order: if they changed places, Fyne would lay them out again for ever.
func (c *textCache) beginFrame(painted []fyne.CanvasObject) {
	if c.used == nil {
		c.unused = map[textKey][]fyne.CanvasObject{}
		c.used = map[fyne.CanvasObject]textKey{}
	}
	clear(c.unused)
	for _, object := range painted {
		if key, isText := c.used[object]; isText {
			c.unused[key] = append(c.unused[key], object)
		}
	}
	clear(c.used)
}

func (c *textCache) get(key textKey, width float32) fyne.CanvasObject {
	var object fyne.CanvasObject
	if unused := c.unused[key]; len(unused) > 0 {
		object = unused[0]
		c.unused[key] = unused[1:]
	} else {
		object = key.newObject(width)
	}
	c.used[object] = key
	return object
}
