package document

import (
	"bytes"

	"mcploupe/internal/base/rawjson"
)

// maxGrowth is how many times larger indenting may make a document. Deep nesting can make it a thousand times.
const maxGrowth = 8

// JSON returns raw laid out as a tree, or as plain text if it is not JSON or too deep for that.
func JSON(raw []byte) *Document {
	if !rawjson.Valid(raw) {
		return Plain(raw)
	}
	// Measuring first spares growing slices of many megabytes.
	size, lines := 0, 1
	tokens(raw, func(token []byte, depth int, breaks bool) {
		if size += len(token); breaks {
			size, lines = size+1+2*depth, lines+1
		}
	})
	if size > maxGrowth*len(raw)+1<<20 {
		return Plain(raw)
	}

	text, starts, closers := make([]byte, 0, size), make([]int32, 1, lines), make([]int32, lines)
	var openers []int32
	spaces := []byte("\n")
	tokens(raw, func(token []byte, depth int, breaks bool) {
		if breaks {
			for len(spaces) < 1+2*depth {
				spaces = append(spaces, ' ')
			}
			starts, text = append(starts, int32(len(text)+1)), append(text, spaces[:1+2*depth]...)
		}
		switch line := int32(len(starts) - 1); {
		case len(token) > 1:
		case token[0] == '{' || token[0] == '[':
			openers = append(openers, line)
		case token[0] == '}' || token[0] == ']':
			closers[openers[depth]], openers = line, openers[:depth]
		}
		text = append(text, token...)
	})
	doc := newDocument(text, starts)
	doc.IsJSON, doc.closers = true, closers
	return doc
}

var colon = []byte(": ")

// tokens passes each piece of valid JSON to take, with its depth and whether it begins a line.
func tokens(raw []byte, take func(token []byte, depth int, breaks bool)) {
	depth, breaks := 0, false
	for at := 0; at < len(raw); {
		end := at + 1
		switch raw[at] {
		case ' ', '\t', '\r', '\n':
		case ':':
			take(colon, depth, false)
		case ',':
			take(raw[at:end], depth, false)
			breaks = true
		case '{', '[':
			if rest := bytes.TrimSpace(raw[end:]); rest[0] == raw[at]+2 {
				take([]byte{raw[at], rest[0]}, depth, breaks)
				end, breaks = end+bytes.IndexByte(raw[end:], rest[0])+1, false
			} else {
				take(raw[at:end], depth, breaks)
				depth, breaks = depth+1, true
			}
		case '}', ']':
			depth--
			take(raw[at:end], depth, true)
		default:
			end = rawjson.ValueEnd(raw, at)
			take(raw[at:end], depth, breaks)
			breaks = false
		}
		at = end
	}
}
