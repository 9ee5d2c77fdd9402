package widget

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
)

// lettering is all that decides how a piece of text looks.
type lettering struct {
	text  string
	style Style
	ink   color.Color
	scale float32
}

// newObject returns an object that is never changed, so its texture stays good.
func (l lettering) newObject(width float32) fyne.CanvasObject {
	face := l.style.typeface()
	if _, ok := face.width(l.text); !ok {
		text := &canvas.Text{Text: l.text, TextSize: face.size, TextStyle: l.style.font(), Color: l.ink}
		text.Resize(fyne.NewSize(width, face.height))
		return text
	}
	// Whole pixels, so that the picture is not stretched. The last glyph may reach past its advance.
	whole := func(length float32) float32 { return float32(math.Ceil(float64(length*l.scale))) / l.scale }
	raster := &canvas.Raster{ScaleMode: canvas.ImageScalePixels, Generator: func(width, height int) image.Image {
		picture := image.NewRGBA(image.Rect(0, 0, width, height))
		face.draw(picture, l.text, l.ink, pixelScale())
		return picture
	}}
	raster.Resize(fyne.NewSize(whole(width+1), whole(face.height)))
	return raster
}

// pixelScale is how many of the screen's pixels make a unit.
func pixelScale() float32 {
	const units = 1000
	for _, window := range fyne.CurrentApp().Driver().AllWindows() {
		if pixels, _ := window.Canvas().PixelCoordinateForPosition(fyne.NewPos(units, 0)); pixels > 0 {
			return float32(pixels) / units
		}
	}
	return 1
}

// letterings keeps the objects of one painting for the next, in which most appear again.
type letterings struct {
	spare map[lettering][]fyne.CanvasObject
	used  map[fyne.CanvasObject]lettering
}

// restart keeps the order of objects that look alike. If they changed places, Fyne would lay them out for ever.
func (l *letterings) restart(painted []fyne.CanvasObject) {
	if l.used == nil {
		l.spare, l.used = map[lettering][]fyne.CanvasObject{}, map[fyne.CanvasObject]lettering{}
	}
	clear(l.spare)
	for _, object := range painted {
		if look, isText := l.used[object]; isText {
			l.spare[look] = append(l.spare[look], object)
		}
	}
	clear(l.used)
}

func (l *letterings) take(look lettering, width float32) (object fyne.CanvasObject) {
	if spare := l.spare[look]; len(spare) > 0 {
		object, l.spare[look] = spare[0], spare[1:]
	} else {
		object = look.newObject(width)
	}
	l.used[object] = look
	return object
}
