package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	toolkit "fyne.io/fyne/v2/widget"
)

const (
	dialogPadding = 20
	dialogGap     = 12
)

// Dialog is a card over the whole window, with a body that scrolls if it must.
type Dialog struct {
	toolkit.BaseWidget
	// OnSubmit is its main button, for Ctrl+Enter, and OnEscape what Esc does.
	OnSubmit, OnEscape func()
	// Popover makes it stand near the top, and close at a click beside it.
	Popover bool

	width            float32
	head, body, foot fyne.CanvasObject
	scroll           *container.Scroll
	card             *fyne.Container
	tips             *tipLayer
}

// NewDialog returns a dialog to add to a canvas's overlays.
func NewDialog(width float32, head, body, foot fyne.CanvasObject) *Dialog {
	d := &Dialog{width: width, head: head, body: body, foot: foot, tips: newTipLayer()}
	// The padding is inside the scroll, so that its bar lies beside the body and not over it.
	d.scroll = Scroll(Pad(0, dialogPadding, body))
	ground := NewCanvas(fyne.Size{}, func(p *Painter) {
		p.Box(Box{Width: p.Width, Height: p.Height, Radius: 10, Fill: Raised, Stroke: Border})
	})
	d.card = container.NewStack(ground, Pad(dialogPadding-4, 0, Column(dialogGap, Pad(0, dialogPadding, head), Grow(d.scroll), Pad(0, dialogPadding, foot))))
	d.ExtendBaseWidget(d)
	return d
}

// CreateRenderer implements fyne.Widget.
func (d *Dialog) CreateRenderer() fyne.WidgetRenderer {
	veil := NewCanvas(fyne.Size{}, func(p *Painter) { p.Fill(Backdrop) })
	return toolkit.NewSimpleRenderer(container.New(dialogLayout{d}, veil, d.card, d.tips))
}

// MouseDown implements desktop.Mouseable.
func (d *Dialog) MouseDown(event *desktop.MouseEvent) {
	at, size := event.Position.Subtract(d.card.Position()), d.card.Size()
	if d.Popover && (at.X < 0 || at.Y < 0 || at.X > size.Width || at.Y > size.Height) {
		d.OnEscape()
	}
}

// MouseUp implements desktop.Mouseable.
func (d *Dialog) MouseUp(*desktop.MouseEvent) {}

type dialogLayout struct{ dialog *Dialog }

// MinSize follows the body, so that Fyne lays the dialog out again when that grows.
func (l dialogLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, l.dialog.body.MinSize().Height/100)
}

func (l dialogLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	d := l.dialog
	objects[0].Resize(size)
	d.tips.Resize(size)
	width := min(d.width, size.Width-40)
	d.card.Resize(fyne.NewSize(width, d.card.Size().Height)) // so that its text wraps
	height := d.head.MinSize().Height + d.body.MinSize().Height + d.foot.MinSize().Height + 2*dialogGap + 2*(dialogPadding-4)
	height = min(height, size.Height-60)
	d.card.Resize(fyne.NewSize(width, height))
	top := (size.Height - height) / 2
	if d.Popover {
		top = min(top, 90)
	}
	d.card.Move(fyne.NewPos(float32(int((size.Width-width)/2)), float32(int(top))))
}
