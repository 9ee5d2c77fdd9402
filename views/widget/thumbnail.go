package widget

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
)

// Thumbnail is a small image that works as a button.
type Thumbnail struct {
	focusable
	picture *canvas.Image
	size    fyne.Size
	onOpen  func()
}

// thumbnailFrame is the space around the image, in which the focus is shown.
const thumbnailFrame = 2

// NewThumbnail shows an image no larger than maxSize. A click, Enter or Space calls onOpen.
func NewThumbnail(source image.Image, maxSize fyne.Size, onOpen func()) *Thumbnail {
	width, height := float32(source.Bounds().Dx()), float32(source.Bounds().Dy())
	scale := min(1, maxSize.Width/width, maxSize.Height/height)
	t := &Thumbnail{picture: canvas.NewImageFromImage(source), onOpen: onOpen}
	t.picture.Move(fyne.NewSquareOffsetPos(thumbnailFrame))
	t.picture.Resize(fyne.NewSize(width*scale, height*scale))
	// Even an image of one pixel must be large enough to click.
	t.size = t.picture.Size().AddWidthHeight(2*thumbnailFrame, 2*thumbnailFrame).Max(fyne.NewSquareSize(ControlHeight))
	t.extend(t)
	t.SetTip("Zoom (Enter)")
	return t
}

func (t *Thumbnail) release() {
	t.picture.Image = nil
	t.onOpen = func() {}
}

// Tapped implements fyne.Tappable.
func (t *Thumbnail) Tapped(*fyne.PointEvent) {
	tooltip.hide()
	t.onOpen()
}

// TypedKey implements fyne.Focusable.
func (t *Thumbnail) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeySpace || isEnter(key) {
		t.onOpen()
	} else {
		forwardKey(t, key)
	}
}

// FocusGained implements fyne.Focusable.
func (t *Thumbnail) FocusGained() {
	t.focusable.FocusGained()
	scrollIntoView(t)
}

// Cursor implements desktop.Cursorable.
func (t *Thumbnail) Cursor() desktop.Cursor { return desktop.PointerCursor }

// CreateRenderer implements fyne.Widget.
func (t *Thumbnail) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(t) }

func (t *Thumbnail) minSize() fyne.Size { return t.size }

func (t *Thumbnail) paint(p *Painter) {
	frame := Box{Width: p.Width, Height: p.Height, Radius: 2, Stroke: Line}
	if t.focused || t.hovered {
		frame.Stroke = Accent
	}
	p.Box(frame)
	p.objects = append(p.objects, t.picture)
}
