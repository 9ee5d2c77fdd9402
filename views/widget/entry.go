package widget

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	toolkit "fyne.io/fyne/v2/widget"
)

// MaxEntryBytes is the most that an Entry is given, since it lays out all its text at each key.
const MaxEntryBytes = 4 << 10

// Entry is a text field that lets the window's keys through and refuses text too large for it.
type Entry struct {
	toolkit.Entry
	// OnKey may handle a key first, and reports whether it did.
	OnKey func(*fyne.KeyEvent) bool
	// OnEnter is called for Enter, unless Shift or a line break in the text makes it a new line.
	OnEnter func()
	// OnLarge gets the text that a paste would have made, where that is too large.
	OnLarge func(string)
	OnFocus func()

	placeholder            string
	shift, quiet           bool
	rows, minRows, maxRows int
}

// NewEntry returns a field of one line. Changed may be nil.
func NewEntry(placeholder string, changed func(string)) *Entry {
	entry := &Entry{placeholder: placeholder}
	entry.PlaceHolder, entry.Wrapping = placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	entry.OnChanged = func(text string) {
		for _, char := range text {
			noteCharacter(char)
		}
		entry.grow()
		if !entry.quiet {
			tooltip.hide()
		}
		if changed != nil && !entry.quiet {
			changed(text)
		}
	}
	entry.ExtendBaseWidget(entry)
	return entry
}

// Lines lets the field hold several lines, and grow with them between two heights.
func (e *Entry) Lines(least, most int) *Entry {
	e.MultiLine, e.Wrapping, e.minRows, e.maxRows = true, fyne.TextWrapWord, least, most
	e.grow()
	return e
}

// Mono sets the field in the monospace font.
func (e *Entry) Mono() *Entry {
	e.TextStyle.Monospace = true
	return e
}

func (e *Entry) grow() {
	if !e.MultiLine {
		return
	}
	rows, perRow := 0, max(20, int(cmp.Or(e.Size().Width, 400)-20)/7)
	for line := range strings.SplitSeq(e.Text, "\n") {
		rows += 1 + len(line)/perRow
	}
	if rows = min(max(rows, e.minRows), e.maxRows); rows != e.rows {
		e.rows = rows
		e.SetMinRowsVisible(rows)
	}
}

// Resize implements fyne.CanvasObject.
func (e *Entry) Resize(size fyne.Size) {
	if size != e.Size() {
		e.Entry.Resize(size)
		e.SetPlaceHolder(e.placeholder)
		e.grow()
	}
}

// SetPlaceHolder cuts the placeholder to the field, which would otherwise scroll for it.
func (e *Entry) SetPlaceHolder(placeholder string) {
	e.placeholder = placeholder
	if room := e.Size().Width - 20; room > 0 && e.minRows <= 1 {
		placeholder = Style{Mono: e.TextStyle.Monospace}.fit(placeholder, room)
	}
	if placeholder != e.PlaceHolder {
		e.Entry.SetPlaceHolder(placeholder)
	}
}

// SetTextSilently sets the text without reporting a change.
func (e *Entry) SetTextSilently(text string) {
	if text != e.Text {
		e.quiet = true
		e.SetText(text)
		e.quiet = false
	}
}

// SelectAll selects the text, so that typing replaces it.
func (e *Entry) SelectAll() { e.Entry.TypedShortcut(&fyne.ShortcutSelectAll{}) }

// AcceptsTab leaves Tab to move the focus.
func (e *Entry) AcceptsTab() bool { return false }

// KeyDown implements desktop.Keyable.
func (e *Entry) KeyDown(key *fyne.KeyEvent) {
	e.shift = e.shift || key.Name == desktop.KeyShiftLeft || key.Name == desktop.KeyShiftRight
	e.Entry.KeyDown(key)
}

// KeyUp implements desktop.Keyable.
func (e *Entry) KeyUp(key *fyne.KeyEvent) {
	e.shift = e.shift && key.Name != desktop.KeyShiftLeft && key.Name != desktop.KeyShiftRight
	e.Entry.KeyUp(key)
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

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(key *fyne.KeyEvent) {
	switch {
	case e.OnKey != nil && e.OnKey(key):
	case key.Name == fyne.KeyEscape || key.Name == fyne.KeyF8 || key.Name == fyne.KeyF10:
		passOn(e, key)
	case isEnter(key) && e.OnEnter != nil && (!e.MultiLine || !e.shift && !strings.Contains(e.Text, "\n")):
		e.OnEnter()
	default:
		e.Entry.TypedKey(key)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (e *Entry) TypedShortcut(shortcut fyne.Shortcut) {
	paste, ok := shortcut.(*fyne.ShortcutPaste)
	if !ok {
		e.Entry.TypedShortcut(shortcut)
		return
	}
	pasted := paste.Clipboard.Content()
	if !e.MultiLine {
		// A command copied from a README often goes on over several lines.
		pasted = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r", "").Replace(strings.TrimRight(pasted, "\r\n"))
	}
	switch kept := len(e.Text) - len(e.SelectedText()); {
	case kept+len(pasted) <= MaxEntryBytes || e.OnLarge == nil && kept+len(pasted) <= 4*MaxEntryBytes:
		e.Entry.TypedShortcut(&fyne.ShortcutPaste{Clipboard: fixedClipboard(pasted)})
	case e.OnLarge != nil:
		// A marker finds the place of the cursor, which Entry gives only in wrapped rows.
		const marker = "\U0010FFFD"
		e.quiet = true
		e.Entry.TypedShortcut(&fyne.ShortcutPaste{Clipboard: fixedClipboard(marker)})
		e.quiet = false
		e.OnLarge(strings.Replace(e.Text, marker, pasted, 1))
	default:
		ShowMenuUnder(e, &fyne.MenuItem{Label: "Not pasted: this field takes up to 16 KB", Disabled: true})
	}
}

// TappedSecondary offers the clipboard through TypedShortcut, so that its guard holds.
func (e *Entry) TappedSecondary(at *fyne.PointEvent) {
	clipboard := fyne.CurrentApp().Clipboard()
	item := func(label string, shortcut fyne.Shortcut) *fyne.MenuItem {
		return fyne.NewMenuItem(label, func() { e.TypedShortcut(shortcut) })
	}
	ShowMenu(e, at.Position, item("Cut", &fyne.ShortcutCut{Clipboard: clipboard}), item("Copy", &fyne.ShortcutCopy{Clipboard: clipboard}),
		item("Paste", &fyne.ShortcutPaste{Clipboard: clipboard}), item("Select all", &fyne.ShortcutSelectAll{}))
}

type fixedClipboard string

func (c fixedClipboard) Content() string { return string(c) }
func (fixedClipboard) SetContent(string) {}
