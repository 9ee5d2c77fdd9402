package document

import "bytes"

// Style is what a span of text is, for its color.
type Style uint8

// The styles.
const (
	Ordinary Style = iota
	Key
	String
	Literal
)

// Span is a part of a row with one style.
type Span struct {
	Start, End int
	Style      Style
}

// Spans cuts a row into its styles.
func (l *Layout) Spans(row Row) []Span {
	if l.Doc.isTypedJSON {
		return l.typedSpans(row)
	}
	if !l.Doc.IsJSON {
		return []Span{{row.Start, row.End, Ordinary}}
	}
	text := l.Doc.Line(row.Line)
	base := int(l.Doc.starts[row.Line])
	keyEnd, valueStart := l.Doc.splitKey(row.Line)
	value := Literal
	switch text[valueStart] {
	case '"':
		value = String
	case '{', '[', '}', ']':
		value = Ordinary
	}
	valueEnd := len(bytes.TrimSuffix(text, []byte(",")))
	parts := []Span{
		{0, keyEnd, Key},
		{keyEnd, valueStart, Ordinary},
		{valueStart, valueEnd, value},
		{valueEnd, len(text), Ordinary},
	}
	var spans []Span
	for _, span := range parts {
		span.Start = max(base+span.Start, row.Start)
		span.End = min(base+span.End, row.End)
		if span.Start < span.End {
			spans = append(spans, span)
		}
	}
	return spans
}
