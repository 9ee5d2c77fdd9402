package widget

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// restoreEmoji is nil unless the emoji font has been set aside.
var restoreEmoji func()

// DeferEmoji sets Fyne's emoji font aside until an emoji is drawn, since each style of text holds its own 4 MB copy.
// The launch row of make bench needs it, for its memory.
func DeferEmoji() {
	font, ok := theme.DefaultEmojiFont().(*fyne.StaticResource)
	if !ok {
		return
	}
	content := font.StaticContent
	font.StaticContent = theme.DefaultSymbolFont().Content()
	restoreEmoji = func() {
		font.StaticContent = content
		clear(typefaces)
		settings := fyne.CurrentApp().Settings()
		settings.SetTheme(settings.Theme()) // makes Fyne read its fonts again
	}
}

// loadEmojiFor restores the emoji font if a character needs it. Call it before the character is first shown.
func loadEmojiFor(char rune) {
	const inMonoFont = "✓✗⚠"
	isEmoji := char >= 0x1f000 || char >= 0x2600 && char < 0x2800
	if restoreEmoji == nil || !isEmoji || strings.ContainsRune(inMonoFont, char) {
		return
	}
	go fyne.Do(restoreEmoji) // not in the middle of a layout
	restoreEmoji = nil
}
