package widget

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	toolkit "fyne.io/fyne/v2/widget"
)

const (
	// MaxEntryBytes is the most text to give an Entry, since Fyne lays all of it out at each keystroke.
	MaxEntryBytes = 4 << 10
	// maxPasteBytes is the most that an Entry accepts from a paste.
	maxPasteBytes = 4 * MaxEntryBytes
	// entryPadding is the width of an Entry that is not available to its text.
	entryPadding = 20
)

// Entry is a text field of one line that forwards the window's keys and refuses text that is too large for it.
type Entry struct {
	toolkit.Entry
	// OnKey may handle a key first, and reports whether it did.
	OnKey func(*fyne.KeyEvent) bool
	// OnEnter is called for Enter.
	OnEnter func()
	// OnPaste may handle pasted text first, and reports whether it did.
	OnPaste func(string) bool
	OnFocus func()

	placeholder   string
	shift, silent bool
}

// NewEntry returns a field of one line. Changed may be nil.
func NewEntry(placeholder string, changed func(string)) *Entry {
	entry := &Entry{placeholder: placeholder}
	entry.PlaceHolder = placeholder
	// Long text still follows the caret, but without a scroll bar drawn through it.
	entry.Wrapping = fyne.TextWrapOff
	entry.Scroll = fyne.ScrollVerticalOnly
	entry.OnChanged = func(text string) {
		for _, char := range text {
			loadEmojiFor(char)
		}
		if entry.silent {
			return
		}
		tooltip.hide()
		if changed != nil {
			changed(text)
		}
	}
	entry.ExtendBaseWidget(entry)
	return entry
}

// Masked hides the text until the user reveals it.
func (e *Entry) Masked() *Entry {
	e.Password = true
	return e
}

// Mono gives the field the monospace font.
func (e *Entry) Mono() *Entry {
	e.TextStyle.Monospace = true
	return e
}

// Resize implements fyne.CanvasObject.
func (e *Entry) Resize(size fyne.Size) {
	if size != e.Size() {
		e.Entry.Resize(size)
		e.SetPlaceHolder(e.placeholder)
	}
}

// SetPlaceHolder truncates the placeholder, since a longer one would make the field scroll.
func (e *Entry) SetPlaceHolder(placeholder string) {
	e.placeholder = placeholder
	if width := e.Size().Width - entryPadding; width > 0 {
		placeholder = Style{Mono: e.TextStyle.Monospace}.truncate(placeholder, width)
	}
	if placeholder != e.PlaceHolder {
		e.Entry.SetPlaceHolder(placeholder)
	}
}

// SetTextSilently sets the text without reporting a change.
func (e *Entry) SetTextSilently(text string) {
	if text != e.Text {
		e.silent = true
		e.SetText(text)
		e.silent = false
	}
}

// SelectAll selects the text, so that typing replaces it.
func (e *Entry) SelectAll() { e.Entry.TypedShortcut(&fyne.ShortcutSelectAll{}) }

// AcceptsTab leaves Tab to move the focus.
func (e *Entry) AcceptsTab() bool { return false }

// KeyDown implements desktop.Keyable.
func (e *Entry) KeyDown(key *fyne.KeyEvent) {
	if isShift(key) {
		e.shift = true
	}
	e.Entry.KeyDown(key)
}

// KeyUp implements desktop.Keyable.
func (e *Entry) KeyUp(key *fyne.KeyEvent) {
	if isShift(key) {
		e.shift = false
	}
	e.Entry.KeyUp(key)
}

func isShift(key *fyne.KeyEvent) bool {
	return key.Name == desktop.KeyShiftLeft || key.Name == desktop.KeyShiftRight
}

// FocusGained implements fyne.Focusable.
func (e *Entry) FocusGained() {
	e.Entry.FocusGained()
	tooltip.hide()
	scrollIntoView(e)
	if e.OnFocus != nil {
		e.OnFocus()
	}
}

// FocusLost implements fyne.Focusable.
func (e *Entry) FocusLost() {
	e.shift = false
	e.Entry.FocusLost()
}

// DragEnd implements fyne.Draggable. Fyne clears the focus when the button is released outside the field.
func (e *Entry) DragEnd() {
	e.Entry.DragEnd()
	canvasOf(e).Focus(e)
}

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(key *fyne.KeyEvent) {
	if e.OnKey != nil && e.OnKey(key) {
		return
	}
	switch {
	case key.Name == fyne.KeyEscape || key.Name == fyne.KeyF8 || key.Name == fyne.KeyF10:
		forwardKey(e, key)
	case isEnter(key) && e.OnEnter != nil:
		e.OnEnter()
	default:
		e.Entry.TypedKey(key)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (e *Entry) TypedShortcut(shortcut fyne.Shortcut) {
	if paste, ok := shortcut.(*fyne.ShortcutPaste); ok {
		e.paste(paste.Clipboard.Content())
		return
	}
	e.Entry.TypedShortcut(shortcut)
}

// joinContinuedLines makes one line of a command that was copied from a README.
var joinContinuedLines = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r", "")

func (e *Entry) paste(text string) {
	if e.OnPaste != nil && e.OnPaste(text) {
		return
	}
	text = joinContinuedLines.Replace(strings.TrimRight(text, "\r\n"))
	if len(e.Text)-len(e.SelectedText())+len(text) > maxPasteBytes {
		ShowMenuUnder(e, &fyne.MenuItem{Label: "Could not paste: this field holds at most 16 KB", Disabled: true})
		return
	}
	e.Entry.TypedShortcut(&fyne.ShortcutPaste{Clipboard: fixedClipboard(text)})
}

// TappedSecondary replaces Fyne's context menu, whose Paste would bypass the size limit.
func (e *Entry) TappedSecondary(at *fyne.PointEvent) {
	clipboard := fyne.CurrentApp().Clipboard()
	item := func(label string, shortcut fyne.Shortcut) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() { e.TypedShortcut(shortcut) })
	}
	ShowMenu(e, at.Position,
		item("Cut", &fyne.ShortcutCut{Clipboard: clipboard}),
		item("Copy", &fyne.ShortcutCopy{Clipboard: clipboard}),
		item("Paste", &fyne.ShortcutPaste{Clipboard: clipboard}),
		item("Select all", &fyne.ShortcutSelectAll{}),
	)
}

type fixedClipboard string

func (c fixedClipboard) Content() string { return string(c) }
func (fixedClipboard) SetContent(string) {}
