package document

import (
	"bytes"

	"mcploupe/internal/base/rawjson"
)

// JSON returns raw laid out as a tree, or as plain text if it is not JSON or too deep for that.
func JSON(raw []byte) *Document {
	if !rawjson.Valid(raw) {
		return Plain(raw)
	}
	// Measuring first spares growing slices of many megabytes.
	size := 0
	lines := 1
	tokens(raw, func(token []byte, depth int, startsLine bool) {
		size += len(token)
		if startsLine {
			size = size + 1 + 2*depth
			lines = lines + 1
		}
	})
	if int64(size) > rawjson.MaxIndented(raw) {
		return Plain(raw)
	}

	text := make([]byte, 0, size)
	starts := make([]int32, 1, lines)
	closers := make([]int32, lines)
	var openers []int32
	spaces := []byte("\n")
	tokens(raw, func(token []byte, depth int, startsLine bool) {
		if startsLine {
			for len(spaces) < 1+2*depth {
				spaces = append(spaces, ' ')
			}
			starts = append(starts, int32(len(text)+1))
			text = append(text, spaces[:1+2*depth]...)
		}
		switch line := int32(len(starts) - 1); {
		case len(token) > 1:
		case token[0] == '{' || token[0] == '[':
			openers = append(openers, line)
		case token[0] == '}' || token[0] == ']':
			closers[openers[depth]] = line
			openers = openers[:depth]
		}
		text = append(text, token...)
	})
	doc := newDocument(text, starts)
	doc.IsJSON = true
	doc.closers = closers
	return doc
}

var colon = []byte(": ")

// tokens passes each piece of valid JSON to take, with its depth and whether it begins a line.
func tokens(raw []byte, yield func(token []byte, depth int, startsLine bool)) {
	depth := 0
	startsLine := false
	for at := 0; at < len(raw); {
		end := at + 1
		switch raw[at] {
		case ' ', '\t', '\r', '\n':
		case ':':
			yield(colon, depth, false)
		case ',':
			yield(raw[at:end], depth, false)
			startsLine = true
		case '{', '[':
			if rest := bytes.TrimSpace(raw[end:]); rest[0] == '}' || rest[0] == ']' {
				// An empty object or array is one token.
				yield([]byte{raw[at], rest[0]}, depth, startsLine)
				end = end + bytes.IndexByte(raw[end:], rest[0]) + 1
				startsLine = false
			} else {
				yield(raw[at:end], depth, startsLine)
				depth = depth + 1
				startsLine = true
			}
		case '}', ']':
			depth--
			yield(raw[at:end], depth, true)
		default:
			end = rawjson.ValueEnd(raw, at)
			yield(raw[at:end], depth, startsLine)
			startsLine = false
		}
		at = end
	}
}
