package widget

import (
	"cmp"

	"fyne.io/fyne/v2"
)

// Style is how a piece of text looks. The zero value is ordinary text.
type Style struct {
	Color      Color
	Size       float32
	Mono, Bold bool
	// Italic has no effect on monospace text.
	Italic bool
}

// The styles in common use. Symbols such as ✓ and → need Code, whose font alone has them.
var (
	Code      = Style{Mono: true, Size: 12}
	Secondary = Style{Color: Muted}
	Small     = Style{Color: Muted, Size: 11}
	Strong    = Style{Bold: true}
	Heading   = Style{Bold: true, Size: 16}
)

// In returns the style in another color.
func (s Style) In(color Color) Style {
	s.Color = color
	return s
}

func (s Style) size() float32 { return cmp.Or(s.Size, textSize) }

func (s Style) font() fyne.TextStyle {
	return fyne.TextStyle{Monospace: s.Mono, Bold: s.Bold, Italic: s.Italic}
}

// lineHeight is the height of a row of text: even and whole, so that rows never blur.
func (s Style) lineHeight() float32 { return float32(int(s.size()*0.75+0.5) * 2) }

// Width measures text.
func (s Style) Width(text string) float32 {
	if width, ok := s.typeface().width(text); ok {
		return width
	}
	return fyne.MeasureText(text, s.size(), s.font()).Width
}

// advance is the width of one character. Adding these up spares measuring a string that is only cut or wrapped.
func (s Style) advance(char rune) float32 { return s.typeface().glyph(char).advance }

// truncate cuts text to a width, ending it with an ellipsis.
func (s Style) truncate(text string, width float32) string {
	const tolerance = 2
	face := s.typeface()
	ellipsis := face.glyph('…').advance
	var used float32
	var cutAt int
	for at, char := range text {
		if used+ellipsis <= width {
			cutAt = at
		}
		used += face.glyph(char).advance
		if used > width+tolerance {
			return text[:cutAt] + "…"
		}
	}
	return text
}
