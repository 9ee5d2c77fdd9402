package document

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// firstChar returns the width and the number of bytes of a text's first character.
func (l *Layout) firstChar(text []byte) (width float32, size int) {
	if text[0] < utf8.RuneSelf && l.ascii[text[0]] != 0 {
		return l.ascii[text[0]], 1
	}
	char, size := utf8.DecodeRune(text)
	return l.widthOf(char), size
}

// widthOf gives a combining mark no width, so that no row begins with one.
func (l *Layout) widthOf(char rune) float32 {
	known := &l.recent[uint8(char)]
	if known.char == char && known.width != 0 {
		return known.width
	}
	if unicode.In(char, unicode.Mn, unicode.Me, unicode.Join_Control) {
		return 0
	}
	known.char = char
	known.width = l.advance(visibleRune(char))
	return known.width
}

// SetWidth wraps the lines to a width, and reports whether it has changed.
func (l *Layout) SetWidth(width float32) bool {
	changed := width != l.width || l.rows == nil
	l.width = width
	if changed {
		l.wrap()
	}
	return changed
}

func (l *Layout) wrap() {
	if l.rows == nil {
		l.rows = l.Doc.spareRows
		l.Doc.spareRows = nil
	}
	l.rows = slices.Grow(l.rows[:0], max(l.Doc.Lines(), len(l.Doc.Text)/max(1, int(l.width/l.ascii[' ']))))
	surelyFits := int(l.width / l.ascii['W'])
	for line := 0; line < l.Doc.Lines(); line++ {
		start := l.Doc.starts[line]
		text := l.Doc.Line(line)
		l.rows = append(l.rows, rowStart{int32(line), start})
		if len(text) > surelyFits || !l.Doc.IsJSON && bytes.IndexByte(text, '\t') >= 0 {
			hanging := l.hangingIndent(line)
			for at := l.fit(text, l.width); at < len(text); at += l.fit(text[at:], l.width-hanging) {
				l.rows = append(l.rows, rowStart{int32(line), start + int32(at)})
			}
		}
		if len(l.folded) > 0 && l.folded[line] {
			line = int(l.Doc.closers[line])
		}
	}
}

// hangingIndent is how far in the later rows of a wrapped line begin.
func (l *Layout) hangingIndent(line int) float32 {
	if !l.Doc.IsJSON {
		return 0
	}
	return min(float32(l.Doc.indent(line)+2)*l.ascii[' '], l.width/2)
}

// fit returns how many bytes of text go on a row, ending after a space if one is near.
func (l *Layout) fit(text []byte, width float32) int {
	monospace := l.ascii['i'] == l.ascii['W']
	columns := int(width / l.ascii['W'])
	if monospace && 0 < columns && columns < len(text) && isPlainASCII(text[:columns+1]) {
		return fitColumns(text, columns)
	}
	for at, afterSpace := 0, 0; at < len(text); {
		charWidth, size := l.firstChar(text[at:])
		width -= charWidth
		overflows := at > 0 && width < 0 && text[at] != ' '
		if overflows || at > maxRowBytes {
			if afterSpace > at/2 {
				return afterSpace
			}
			return at
		}
		at += size
		if text[at-1] == ' ' {
			afterSpace = at
		}
	}
	return len(text)
}

// fitColumns is fit for characters of one width, and many times faster.
func fitColumns(text []byte, columns int) int {
	for columns < min(len(text), maxRowBytes) && text[columns] == ' ' {
		columns++
	}
	if afterSpace := bytes.LastIndexByte(text[columns/2:columns], ' '); afterSpace >= 0 && columns < len(text) {
		return columns/2 + afterSpace + 1
	}
	return columns
}

// isPlainASCII reports whether no byte is below a space or above 127.
func isPlainASCII(text []byte) bool {
	for _, c := range text {
		if c < ' ' || c >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
