// Package textedit is the editor's text model: edits, undo, caret movement and marked errors. It draws nothing.
package textedit

import (
	"bytes"
	"errors"

	"mcploupe/app/document"
)

// MaxBytes is the size past which typing and pasting add nothing.
const MaxBytes = 32 << 20

// ErrTooLarge refuses an edit that would take the text past MaxBytes.
var ErrTooLarge = errors.New("a field holds at most 32 MB")

// Selection is a range of byte offsets. The caret is the end that moves.
type Selection struct{ Anchor, Caret int }

// At returns a caret with nothing selected.
func At(offset int) Selection { return Selection{offset, offset} }

// Range returns the ends in order.
func (s Selection) Range() (from, to int) { return min(s.Anchor, s.Caret), max(s.Anchor, s.Caret) }

// Empty reports whether nothing is selected.
func (s Selection) Empty() bool { return s.Anchor == s.Caret }

// Buffer is a text that is being edited. Its methods take the selection, and return the next.
type Buffer struct {
	layout  *document.Layout
	history history
	// column is where a series of moves up and down began, which holds while the caret is at columnCaret.
	column      float32
	columnCaret int
}

// New returns a buffer that edits the layout of a document.Editable.
func New(layout *document.Layout) *Buffer { return &Buffer{layout: layout, columnCaret: -1} }

// Text returns a copy of the text.
func (b *Buffer) Text() string { return string(b.text()) }

func (b *Buffer) text() []byte { return b.layout.Doc.Text }

// Insert replaces the selection, as one step to undo.
func (b *Buffer) Insert(selection Selection, text string) (Selection, error) {
	return b.insert(selection, text, separate)
}

// Type replaces the selection with a character. A word that is typed is undone at once.
func (b *Buffer) Type(selection Selection, char rune) (Selection, error) {
	return b.insert(selection, string(char), typing)
}

// BreakLine starts a new line that is indented like the present one, and further after an opening bracket.
func (b *Buffer) BreakLine(selection Selection) (Selection, error) {
	from, _ := selection.Range()
	line := b.text()[bytes.LastIndexByte(b.text()[:from], '\n')+1 : from]
	indent := string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
	if bytes.HasSuffix(line, []byte("{")) || bytes.HasSuffix(line, []byte("[")) {
		indent += "  "
	}
	return b.Insert(selection, "\n"+indent)
}

func (b *Buffer) insert(selection Selection, text string, kind editKind) (Selection, error) {
	from, to := selection.Range()
	growth := len(text) - (to - from)
	if growth > 0 && len(b.text())+growth > MaxBytes {
		return selection, ErrTooLarge
	}
	return b.apply(edit{at: from, removed: string(b.text()[from:to]), added: text, before: selection, kind: kind}), nil
}

// Delete removes the selection, or else what a motion passes over.
func (b *Buffer) Delete(selection Selection, motion Motion) Selection {
	from, to := selection.Range()
	kind := separate
	if selection.Empty() {
		from, to = b.Move(selection, motion, true).Range()
		kind = deleting
	}
	return b.apply(edit{at: from, removed: string(b.text()[from:to]), before: selection, kind: kind})
}

func (b *Buffer) apply(change edit) Selection {
	if change.removed != change.added {
		b.history.record(change)
		b.replace(change.at, change.removed, change.added)
	}
	return At(change.at + len(change.added))
}

func (b *Buffer) replace(at int, old, replacement string) {
	b.layout.Replace(at, at+len(old), []byte(replacement))
	b.columnCaret = -1
}
