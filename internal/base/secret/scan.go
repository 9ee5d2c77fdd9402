package secret

import (
	"bytes"
	"iter"

	"mcploupe/internal/base/rawjson"
)

// stringValue is a string in JSON text that is not the name of a member.
type stringValue struct {
	// name is the name of its member, or "" in an array.
	name string
	// literal is the string as written, with its quotes. It begins at the offset start.
	literal []byte
	start   int
	// closed is false if the text ends before the closing quote.
	closed bool
}

// content returns what stands between the quotes.
func (v stringValue) content() []byte {
	if v.closed {
		return v.literal[1 : len(v.literal)-1]
	}
	return v.literal[1:]
}

// text returns the decoded string, or the string as written if it cannot be decoded.
func (v stringValue) text() string {
	if rawjson.Valid(v.literal) {
		return rawjson.Text(v.literal)
	}
	return string(v.content())
}

// stringValues finds the string values in JSON. Unlike a decoder it continues after a syntax error,
// because half-typed arguments and broken responses hold credentials too.
func stringValues(text []byte) iter.Seq[stringValue] {
	return func(yield func(stringValue) bool) {
		name := ""
		for at := 0; ; {
			offset := bytes.IndexByte(text[at:], '"')
			if offset < 0 {
				return
			}
			start := at + offset
			end, closed := stringEnd(text, start)
			value := stringValue{name: name, literal: text[start:end], start: start, closed: closed}
			rest := bytes.TrimSpace(text[end:])
			name = ""
			at = end
			if value.name == "" && bytes.HasPrefix(rest, []byte(":")) {
				if bytes.HasPrefix(bytes.TrimSpace(rest[1:]), []byte(`"`)) {
					name = value.text()
				}
				continue
			}
			delimited := len(rest) == 0 || bytes.ContainsAny(rest[:1], ",]}")
			if !delimited {
				// A quote may be missing, in which case this closing quote opens the next string.
				at = end - 1
			}
			if (delimited || value.name != "") && !yield(value) {
				return
			}
		}
	}
}

// stringEnd returns the offset after the string whose opening quote is at start.
func stringEnd(text []byte, start int) (end int, closed bool) {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1, true
		}
	}
	return len(text), false
}
