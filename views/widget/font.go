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
	if style.Monospace {
		return roomyMonospace()
	}
	return t.Theme.Font(style)
}

// roomyMonospace is Fyne's monospace font with a taller line. Fyne rounds the
// baseline down and clips at the line's height, which in the font as it comes
// cuts off every underscore.
var roomyMonospace = sync.OnceValue(func() fyne.Resource {
	const ascender, descender = 2050, -740 // in 2,048ths of the size
	font := bytes.Clone(theme.DefaultTextMonospaceFont().Content())
	// An entry of the table directory is a tag, a checksum and an offset.
	header := font[binary.BigEndian.Uint32(font[bytes.Index(font, []byte("hhea"))+8:]):]
	_, _ = binary.Encode(header[4:], binary.BigEndian, []int16{ascender, descender})
	return fyne.NewStaticResource("monospace.ttf", font)
})

// LoadFonts reads the fonts in the background. No text may be measured until the channel is closed.
func LoadFonts() <-chan struct{} {
	loaded := make(chan struct{})
	go func() {
		defer close(loaded)
		for _, style := range []Style{{}, Code, Strong} {
			style.Width("M")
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
