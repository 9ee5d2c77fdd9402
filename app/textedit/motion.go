package textedit

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"mcploupe/app/document"
)

// Motion is a way to move the caret. Backward and forward follow the order of reading.
type Motion uint8

// The motions.
const (
	PreviousCharacter Motion = iota
	NextCharacter
	PreviousWord
	NextWord
	RowStart
	RowEnd
	TextStart
	TextEnd
)

// longestCharacter bounds the search for the ends of a letter with its marks, or of an emoji.
const longestCharacter = 256

// Move moves the caret. With extend the anchor stays, which selects.
func (b *Buffer) Move(selection Selection, motion Motion, extend bool) Selection {
	from, to := selection.Range()
	collapses := !extend && !selection.Empty()
	switch {
	case collapses && motion == PreviousCharacter:
		return At(from)
	case collapses && motion == NextCharacter:
		return At(to)
	}
	return selection.movedTo(b.target(selection.Caret, motion), extend)
}

func (s Selection) movedTo(offset int, extend bool) Selection {
	if extend {
		return Selection{s.Anchor, offset}
	}
	return At(offset)
}

func (b *Buffer) target(caret int, motion Motion) int {
	text := b.text()
	switch motion {
	case PreviousCharacter:
		return b.previousCharacter(caret)
	case NextCharacter:
		character, _, _, _ := uniseg.FirstGraphemeCluster(text[caret:min(len(text), caret+longestCharacter)], -1)
		return caret + len(character)
	case PreviousWord:
		return len(bytes.TrimRightFunc(bytes.TrimRightFunc(text[:caret], betweenWords), inWord))
	case NextWord:
		return len(text) - len(bytes.TrimLeftFunc(bytes.TrimLeftFunc(text[caret:], betweenWords), inWord))
	case RowStart:
		return b.rowStart(caret)
	case RowEnd:
		return b.lastStop(b.rowAt(caret))
	case TextStart:
		return 0
	default:
		return len(text)
	}
}

func inWord(char rune) bool {
	return char == '_' || unicode.In(char, unicode.Letter, unicode.Digit, unicode.Mark)
}

func betweenWords(char rune) bool { return !inWord(char) }

func (b *Buffer) previousCharacter(caret int) int {
	text := b.text()
	at := max(0, caret-longestCharacter)
	for at > 0 && at < caret-1 && !utf8.RuneStart(text[at]) {
		at++
	}
	for {
		character, rest, _, _ := uniseg.FirstGraphemeCluster(text[at:caret], -1)
		if len(rest) == 0 {
			return at
		}
		at += len(character)
	}
}

func (b *Buffer) rowAt(offset int) document.Row { return b.layout.Row(b.layout.RowAt(offset)) }

// rowStart goes to the end of the indentation, and from there to the edge.
func (b *Buffer) rowStart(caret int) int {
	row := b.rowAt(caret)
	indented := row.End - len(bytes.TrimLeft(b.text()[row.Start:row.End], " \t"))
	if caret == indented {
		return row.Start
	}
	return indented
}

// lastStop is the last offset of a row. Where a line wraps, the row's end is shown on the next row.
func (b *Buffer) lastStop(row document.Row) int {
	if row.Last {
		return row.End
	}
	return max(row.Start, b.previousCharacter(row.End))
}

// MoveRows moves the caret down by some rows, or up if negative. It keeps its column across shorter rows.
func (b *Buffer) MoveRows(selection Selection, rows int, extend bool) Selection {
	caret := selection.Caret
	if caret != b.columnCaret {
		b.column = b.layout.XAt(b.rowAt(caret), caret)
	}
	switch index := b.layout.RowAt(caret) + rows; {
	case index < 0:
		caret = 0
	case index >= b.layout.Rows():
		caret = len(b.text())
	default:
		row := b.layout.Row(index)
		caret = min(b.layout.OffsetAt(row, b.column), b.lastStop(row))
	}
	b.columnCaret = caret
	return selection.movedTo(caret, extend)
}
