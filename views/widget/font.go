package widget

import (
	"bytes"
	"encoding/binary"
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
