package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/connection"
	"mcploupe/app/source"
	"mcploupe/views/widget"
)

// noteStyle is for hints and second lines.
var noteStyle = widget.Style{Color: widget.Muted, Size: 12}

var (
	warningSign = sign("⚠", widget.Warning)
	errorSign   = sign("✗", widget.Danger)
)

// label is one line of text in one style.
func label(text string, style widget.Style) *widget.Label {
	return widget.NewLabel(widget.Styled(text, style))
}

// paragraph is ordinary text that wraps. It is hidden while it is empty.
func paragraph(text string) *widget.Text { return widget.NewText(text, widget.Style{}) }

// newNote returns an empty paragraph of small text, for an error or a remark.
func newNote() *widget.Text { return widget.NewText("", widget.Style{Size: 12}) }

func titled(title string, content fyne.CanvasObject) fyne.CanvasObject {
	return widget.Column(2, label(title, widget.Secondary), content)
}

// sign is a symbol such as ✓, which only the monospace font has.
func sign(symbol string, color widget.Color) widget.Span {
	return widget.Styled(symbol, widget.Code.In(color))
}

// stateSign gives each state its own shape as well as a color.
func stateSign(state connection.State) widget.Span {
	switch state {
	case connection.Connected:
		return sign("●", widget.Success)
	case connection.Connecting:
		return sign("◐", widget.Warning)
	case connection.Failed:
		return errorSign
	case source.Recorded:
		return sign("▤", widget.Muted)
	}
	return sign("○", widget.Muted)
}

// twoLines is a list row with a sign, a title and a note on the right, and a second line under the title.
type twoLines struct {
	sign                widget.Span
	title, note, second string
}

func paintTwoLines(p *widget.Painter, row twoLines) {
	top, height := p.Top, p.Height
	p.Top = top + 3
	p.Height = 18
	p.Spans(12, 30, row.sign)
	noteLeft := p.TextRight(p.Width-14, row.note, widget.Small)
	p.Text(30, noteLeft-6, row.title, widget.Style{})
	p.Top += 17
	p.Text(30, p.Width-14, row.second, noteStyle)
	p.Top, p.Height = top, height
}
