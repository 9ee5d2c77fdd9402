package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/views/widget"
)

// action is a button's text and what it does.
type action struct {
	label string
	do    func()
}

// notice is a strip with a sentence and what can be done about it. It is hidden while it has none.
type notice struct {
	view    *fyne.Container
	text    *widget.Label
	buttons [2]*widget.Button
}

func newNotice() *notice {
	n := &notice{text: widget.NewLabel()}
	for i := range n.buttons {
		n.buttons[i] = widget.NewButton("", widget.Link, nil)
	}
	n.view = widget.Column(0, widget.WithBackground(widget.Chrome, widget.Pad(5, 11, widget.Row(12, widget.Grow(n.text), n.buttons[0], n.buttons[1]))), widget.Separator())
	n.view.Hide()
	return n
}

func (n *notice) set(sign widget.Span, text string, actions ...action) {
	n.text.Set(sign, widget.Styled(text, widget.Style{}))
	for i, button := range n.buttons {
		if widget.SetVisible(button, i < len(actions)); i < len(actions) {
			button.OnTapped = actions[i].do
			button.Set(actions[i].label, false)
		}
	}
	widget.SetVisible(n.view, text != "")
}

var warningSign = widget.Styled("⚠", widget.Code.In(widget.Warning))
