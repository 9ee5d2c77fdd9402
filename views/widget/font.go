package widget

import (
	_ "embed" // for the font

	"fyne.io/fyne/v2"
)

// monoFontData is Fyne's monospace font with a line tall enough for its underscores. See fonts/README.md.
//
//go:embed fonts/mono.ttf
var monoFontData []byte

var monoFont = fyne.NewStaticResource("mono.ttf", monoFontData)

// Font implements fyne.Theme.
func (t Theme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace {
		return monoFont
	}
	return t.Theme.Font(style)
}

// LoadFonts reads the fonts in the background. No text may be measured until the channel is closed.
func LoadFonts() <-chan struct{} {
	loaded := make(chan struct{})
	go func() {
		defer close(loaded)
		for _, style := range []Style{{}, Code, Strong} {
			style.typeface()
		}
	}()
	return loaded
}
