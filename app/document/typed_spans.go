package document

import "bytes"

// scanState says whether an offset of typed JSON is inside a string.
type scanState struct {
	offset   int
	inString bool
}

// scanTo continues from the last row that was colored, since a line can be megabytes long.
// A string ends with its line, so that an unclosed quote does not recolor all that follows.
func (l *Layout) scanTo(line, offset int) scanState {
	state := l.scanned
	if lineStart := int(l.Doc.starts[line]); state.offset < lineStart || state.offset > offset {
		state = scanState{offset: lineStart}
	}
	text := l.Doc.Text
	for ; state.offset < offset; state.offset++ {
		if char := text[state.offset]; char == '"' {
			state.inString = !state.inString
		} else if char == '\\' && state.inString {
			state.offset++
		}
	}
	l.scanned = state
	return state
}

// typedSpans colors a row of JSON that may be laid out in any way, and may be invalid.
func (l *Layout) typedSpans(row Row) []Span {
	text := l.Doc.Text[:min(l.Doc.end(row.Line), row.End+longestKey)]
	var spans []Span
	at := row.Start
	add := func(end int, style Style) {
		end = min(end, row.End)
		if last := len(spans) - 1; last >= 0 && spans[last].Style == style {
			spans[last].End = end
		} else {
			spans = append(spans, Span{at, end, style})
		}
		at = end
	}
	if state := l.scanTo(row.Line, row.Start); state.inString {
		add(stringEnd(text, state.offset))
	}
	for at < row.End {
		switch char := text[at]; {
		case char == '"':
			add(stringEnd(text, at+1))
		case bytes.IndexByte([]byte("{}[],: \t"), char) >= 0:
			add(at+1, Ordinary)
		default:
			add(at+1, Literal)
		}
	}
	return spans
}

// stringEnd returns the end of the string that is open at an offset, and whether it is a key or a value.
func stringEnd(text []byte, at int) (int, Style) {
	for ; at < len(text); at++ {
		if text[at] == '\\' {
			at++
			continue
		}
		if text[at] != '"' {
			continue
		}
		if bytes.HasPrefix(bytes.TrimLeft(text[at+1:], " \t"), []byte(":")) {
			return at + 1, Key
		}
		return at + 1, String
	}
	return len(text), String
}
