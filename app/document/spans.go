package document

import "bytes"

// Style is what a span of text is, for its colour.
type Style uint8

// The styles.
const (
	Ordinary Style = iota
	Key
	String
	Literal
)

// Span is a stretch of a row with one style.
type Span struct {
	Start, End int
	Style      Style
}

// Spans cuts a row into its styles.
func (l *Layout) Spans(row Row) []Span {
	if !l.Doc.IsJSON {
		return []Span{{row.Start, row.End, Ordinary}}
	}
	text, base := l.Doc.Line(row.Line), int(l.Doc.starts[row.Line])
	keyEnd, valueStart := l.Doc.parts(row.Line)
	value := Literal
	switch text[valueStart] {
	case '"':
		value = String
	case '{', '[', '}', ']':
		value = Ordinary
	}
	valueEnd := len(bytes.TrimSuffix(text, []byte(",")))
	var spans []Span
	for _, span := range []Span{{0, keyEnd, Key}, {keyEnd, valueStart, Ordinary}, {valueStart, valueEnd, value}, {valueEnd, len(text), Ordinary}} {
		if span.Start, span.End = max(base+span.Start, row.Start), min(base+span.End, row.End); span.Start < span.End {
			spans = append(spans, span)
		}
	}
	return spans
}
