package widget

import (
	"bytes"
	"encoding/binary"
	"strings"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Font implements fyne.Theme.
func (t Theme) Font(style fyne.TextStyle) fyne.Resource {
	adjustFonts()
	return t.Theme.Font(style)
}

// adjustFonts changes Fyne's own fonts, since it would load them besides any others.
var adjustFonts = sync.OnceFunc(func() {
	adjust(theme.DefaultTextMonospaceFont(), makeRoomy)
	adjust(theme.DefaultTextFont(), dropLayoutTables)
	adjust(theme.DefaultTextBoldFont(), dropLayoutTables)
})

func adjust(resource fyne.Resource, change func(font []byte)) {
	if font, ok := resource.(*fyne.StaticResource); ok {
		font.StaticContent = bytes.Clone(font.StaticContent)
		change(font.StaticContent)
	}
}

// tableEntry finds a table in the font's directory: a tag, a checksum and an offset.
func tableEntry(font []byte, tag string) []byte { return font[bytes.Index(font, []byte(tag)):] }

// makeRoomy makes the line taller. Fyne rounds the baseline down and clips at
// the line's height, which in the font as it comes cuts off every underscore.
func makeRoomy(font []byte) {
	const ascender, descender = 2050, -740 // in 2,048ths of the size
	header := font[binary.BigEndian.Uint32(tableEntry(font, "hhea")[8:]):]
	_, _ = binary.Encode(header[4:], binary.BigEndian, []int16{ascender, descender})
}

// dropLayoutTables hides ligatures and kerning. Fyne prepares them anew for every string,
// which takes three quarters of its time, and without them a text is as wide as its characters.
func dropLayoutTables(font []byte) {
	for _, tag := range []string{"GPOS", "GSUB"} {
		tableEntry(font, tag)[3]++
	}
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

// restoreEmoji is nil unless the emoji font has been set aside.
var restoreEmoji func()

// DeferEmoji sets Fyne's emoji font aside until one is to be drawn, since each style of text holds its own 4 MB copy.
func DeferEmoji() {
	font, ok := theme.DefaultEmojiFont().(*fyne.StaticResource)
	if !ok {
		return
	}
	content := font.StaticContent
	font.StaticContent = theme.DefaultSymbolFont().Content()
	restoreEmoji = func() {
		font.StaticContent = content
		clear(advances)
		settings := fyne.CurrentApp().Settings()
		settings.SetTheme(settings.Theme()) // which has the fonts read again
	}
}

// noteCharacter is told of each character before it is first shown.
func noteCharacter(char rune) {
	const ownSigns = "✓✗⚠"
	if restore := restoreEmoji; restore != nil && (char >= 0x1f000 || char >= 0x2600 && char < 0x2800) && !strings.ContainsRune(ownSigns, char) {
		restoreEmoji = nil
		go fyne.Do(restore) // not in the middle of a layout
	}
}
