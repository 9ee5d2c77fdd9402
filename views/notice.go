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

// notice is a banner with a sentence and up to two actions. It is hidden while it has no text.
type notice struct {
	view    *fyne.Container
	text    *widget.Label
	buttons [2]*widget.Button
}

func newNotice() *notice {
	n := &notice{text: widget.NewLabel()}
	row := widget.Row(12, widget.Grow(n.text))
	for i := range n.buttons {
		n.buttons[i] = widget.NewButton("", widget.Link, nil)
		row.Add(n.buttons[i])
	}
	n.view = widget.Column(0, widget.WithBackground(widget.Chrome, widget.Pad(5, 11, row)), widget.Separator())
	n.view.Hide()
	return n
}

func (n *notice) set(sign widget.Span, text string, actions ...action) {
	n.text.Set(sign, widget.Styled(text, widget.Style{}))
	for i, button := range n.buttons {
		used := i < len(actions)
		widget.SetVisible(button, used)
		if used {
			button.OnTapped = actions[i].do
			button.Set(actions[i].label, false)
		}
	}
	widget.SetVisible(n.view, text != "")
}

func (n *notice) clear() { n.set(widget.Span{}, "") }

// wrappedNotice is a warning that is too long for one line, with at most one action.
type wrappedNotice struct {
	view   *fyne.Container
	text   *widget.Text
	button *widget.Button
}

func newWrappedNotice() *wrappedNotice {
	n := &wrappedNotice{text: paragraph(""), button: widget.NewButton("", widget.Primary, nil)}
	row := widget.Row(widget.Gap, widget.NewLabel(warningSign).FitText(), widget.Grow(n.text), n.button)
	n.view = widget.Column(0, widget.WithBackground(widget.Chrome, widget.Pad(6, 11, row)), widget.Separator())
	n.view.Hide()
	return n
}

func (n *wrappedNotice) set(text string, fix action) {
	n.text.Set(text, widget.Foreground)
	n.button.Set(fix.label, false)
	n.button.OnTapped = fix.do
	widget.SetVisible(n.button, fix.do != nil)
	widget.SetVisible(n.view, text != "")
}
