package widget

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	toolkit "fyne.io/fyne/v2/widget"
)

const (
	dialogPadding  = 20
	dialogPaddingY = 16
	dialogGap      = 12
)

// Dialog is a card over the whole window. Its body scrolls if the window is too small for it.
type Dialog struct {
	toolkit.BaseWidget
	// OnSubmit is what Ctrl+Enter does, and OnEscape what Esc does.
	OnSubmit, OnEscape func()
	// OnMouseUp may be nil. It is called at the end of a click that hits no control.
	OnMouseUp func()
	// Popover puts the dialog near the top, and closes it at a click outside.
	Popover bool

	// width is 0 for a dialog that fills the window.
	width                float32
	header, body, footer fyne.CanvasObject
	card                 *fyne.Container
	tips                 *tipLayer
}

// NewDialog returns a dialog to add to a canvas's overlays.
func NewDialog(width float32, header, body, footer fyne.CanvasObject) *Dialog {
	d := &Dialog{width: width, header: header, body: body, footer: footer, tips: newTipLayer()}
	background := NewCanvas(fyne.Size{}, func(p *Painter) {
		p.Box(Box{Width: p.Width, Height: p.Height, Radius: 10, Fill: Raised, Stroke: Border})
	})
	// The padding is inside the scroller, so that the scroll bar lies beside the body and not over it.
	scroll := Scroll(Pad(0, dialogPadding, body))
	content := Column(dialogGap, Pad(0, dialogPadding, header), Grow(scroll), Pad(0, dialogPadding, footer))
	d.card = container.NewStack(background, Pad(dialogPaddingY, 0, content))
	d.ExtendBaseWidget(d)
	return d
}

// NewFullDialog returns a dialog that is as large as the window allows. Its body takes the spare space.
func NewFullDialog(header, body, footer fyne.CanvasObject) *Dialog {
	return NewDialog(0, header, body, footer)
}

// CreateRenderer implements fyne.Widget.
func (d *Dialog) CreateRenderer() fyne.WidgetRenderer {
	backdrop := NewCanvas(fyne.Size{}, func(p *Painter) { p.Fill(Backdrop) })
	return toolkit.NewSimpleRenderer(container.New(dialogLayout{d}, backdrop, d.card, d.tips))
}

// MouseDown implements desktop.Mouseable.
func (d *Dialog) MouseDown(event *desktop.MouseEvent) {
	at := event.Position.Subtract(d.card.Position())
	size := d.card.Size()
	outside := at.X < 0 || at.Y < 0 || at.X > size.Width || at.Y > size.Height
	if d.Popover && outside {
		d.OnEscape()
	}
}

// MouseUp implements desktop.Mouseable.
func (d *Dialog) MouseUp(*desktop.MouseEvent) {
	if d.OnMouseUp != nil {
		d.OnMouseUp()
	}
}

type dialogLayout struct{ dialog *Dialog }

// MinSize is tiny but changes with the body's, so that Fyne lays the dialog out again when the body grows.
func (l dialogLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(0, l.dialog.body.MinSize().Height/100)
}

func (l dialogLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	d := l.dialog
	objects[0].Resize(size)
	d.tips.Resize(size)
	if d.width == 0 {
		d.card.Resize(size.SubtractWidthHeight(40, 40))
		d.card.Move(fyne.NewSquareOffsetPos(20))
		return
	}
	width := min(d.width, size.Width-40)
	d.card.Resize(fyne.NewSize(width, d.card.Size().Height)) // so that its text wraps
	height := d.header.MinSize().Height + d.body.MinSize().Height + d.footer.MinSize().Height
	height = min(height+2*dialogGap+2*dialogPaddingY, size.Height-60)
	d.card.Resize(fyne.NewSize(width, height))
	top := (size.Height - height) / 2
	if d.Popover {
		top = min(top, 90)
	}
	d.card.Move(fyne.NewPos(snap((size.Width-width)/2), snap(top)))
}
