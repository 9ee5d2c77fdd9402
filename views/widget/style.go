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
}

// The styles in common use. Signs such as ✓ and → need Code, the only font that has them.
var (
	Code      = Style{Mono: true, Size: 12}
	Secondary = Style{Color: Muted}
	Small     = Style{Color: Muted, Size: 11}
	Strong    = Style{Bold: true}
	Heading   = Style{Bold: true, Size: 16}
)

// In returns the style in another colour.
func (s Style) In(color Color) Style {
	s.Color = color
	return s
}

func (s Style) size() float32        { return cmp.Or(s.Size, textSize) }
func (s Style) font() fyne.TextStyle { return fyne.TextStyle{Monospace: s.Mono, Bold: s.Bold} }

// pitch is the height of a row of text: even and whole, so that rows never blur.
func (s Style) pitch() float32 { return float32(int(s.size()*0.75+0.5) * 2) }

// Width measures text.
func (s Style) Width(text string) float32 {
	if width, ok := s.typeface().width(text); ok {
		return width
	}
	return fyne.MeasureText(text, s.size(), s.font()).Width
}

type glyph struct {
	style Style
	char  rune
}

// advances belongs to the UI thread. It spares measuring every string that is only to be cut or wrapped.
var advances = map[glyph]float32{}

func (s Style) advance(char rune) float32 {
	// The many ideographs and syllables are all as wide as each other.
	if 0x4e00 <= char && char <= 0x9fff {
		char = 0x4e00
	} else if 0xac00 <= char && char <= 0xd7a3 {
		char = 0xac00
	}
	key := glyph{s.In(""), char}
	width, known := advances[key]
	if !known {
		noteCharacter(char)
		width = s.Width(string(char))
		advances[key] = width
	}
	return width
}

// fit cuts text to a width, ending it with an ellipsis.
func (s Style) fit(text string, room float32) string {
	var used float32
	ellipsis, lastFitting := s.advance('…'), 0
	for at, char := range text {
		if used+ellipsis <= room {
			lastFitting = at
		}
		if used += s.advance(char); used > room+2 {
			return text[:lastFitting] + "…"
		}
	}
	return text
}
