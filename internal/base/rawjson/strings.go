package rawjson

import (
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

var (
	escapes   = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}
	unescapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}
)

// needsEscape marks the bytes that a JSON string cannot hold as they are.
var needsEscape = func() (table [256]bool) {
	for c := range table {
		table[c] = c < ' ' || c == '"' || c == '\\'
	}
	return table
}()

// PlainEnd returns the index of the first quote, backslash or control character at or after start, or len(text).
func PlainEnd(text []byte, start int) int {
	for i, c := range text[start:] {
		if needsEscape[c] {
			return start + i
		}
	}
	return len(text)
}

// codeUnit reads the \u escape that text starts with, or returns -1.
func codeUnit(text []byte) rune {
	if len(text) >= len(`\u0000`) && text[1] == 'u' {
		if unit, err := strconv.ParseUint(string(text[2:6]), 16, 16); err == nil {
			return rune(unit)
		}
	}
	return -1
}

// AppendEscaped appends text as Quote would write it, without the quotes. Text may be any piece of valid UTF-8.
func AppendEscaped(out, text []byte) []byte {
	for {
		end := PlainEnd(text, 0)
		out = append(out, text[:end]...)
		if end == len(text) {
			return out
		}
		if c := text[end]; escapes[c] != 0 {
			out = append(out, '\\', escapes[c])
		} else {
			out = append(out, '\\', 'u', '0', '0', '0'+c>>4, "0123456789abcdef"[c&15])
		}
		text = text[end+1:]
	}
}

// AppendUnescaped undoes AppendEscaped. It fails on invalid text and on surrogates.
// To unescape in place, out may share the memory of text if it ends before text starts.
func AppendUnescaped(out, text []byte) (_ []byte, ok bool) {
	start := len(out)
	for {
		end := PlainEnd(text, 0)
		out = append(out, text[:end]...)
		text = text[end:]
		if len(text) == 0 {
			return out, utf8.Valid(out[start:])
		}
		if text[0] != '\\' {
			return nil, false
		}
		if c := unescapes[byteAt(text, 1)]; c != 0 {
			out = append(out, c)
			text = text[2:]
			continue
		}
		unit := codeUnit(text)
		if unit < 0 || utf16.IsSurrogate(unit) {
			return nil, false
		}
		out = utf8.AppendRune(out, unit)
		text = text[len(`\u0000`):]
	}
}

// Abridge returns JSON in which each string is cut to about limit bytes. Invalid JSON stays invalid.
func Abridge(raw []byte, limit int) []byte {
	var out []byte
	kept := 0
	for i := 0; i < len(raw) && len(raw) > limit; {
		if raw[i] != '"' {
			i++
			continue
		}
		end := skipString(raw, i)
		if end < 0 {
			break
		}
		if end-i > limit+len(`"\u0000"`) {
			out = append(out, raw[kept:cutPoint(raw, i+1, i+1+limit)]...)
			kept = end - 1 // the closing quote
		}
		i = end
	}
	if out == nil {
		return raw
	}
	return append(out, raw[kept:]...)
}

// cutPoint returns the first index at or after least that does not split an escape. The string's content starts at i.
func cutPoint(raw []byte, i, least int) int {
	for i < least {
		switch {
		case raw[i] != '\\':
			i++
		case raw[i+1] == 'u':
			i += len(`\u0000`)
		default:
			i += 2
		}
	}
	return i
}
