package rawjson

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

var (
	escapes   = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}
	unescapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}
)

// specials is zero if none of eight bytes is a quote, a backslash or a control
// character. Otherwise its lowest bit lies in the first that is.
func specials(word uint64) uint64 {
	return ((word - ' '*ones) | (word ^ '"'*ones - ones) | (word ^ '\\'*ones - ones)) &^ word & highs
}

func isSpecial(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

// codeUnit reads the \u escape that text starts with, or returns -1.
func codeUnit(text []byte) rune {
	if len(text) >= len(`\u0000`) && text[1] == 'u' {
		if unit, err := strconv.ParseUint(string(text[2:6]), 16, 16); err == nil {
			return rune(unit)
		}
	}
	return -1
}

// appendPlain copies text from i on, eight bytes at a time, and returns where it stopped:
// at a special byte, or with fewer than eight left.
func appendPlain(out, text []byte, i int) ([]byte, int) {
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		out = binary.LittleEndian.AppendUint64(out, word)
		if found := specials(word); found != 0 {
			plain := bits.TrailingZeros64(found) / 8
			return out[:len(out)-8+plain], i + plain
		}
	}
	return out, i
}

// AppendEscaped appends UTF-8, or any piece of it, as it stands between the quotes of Quote.
func AppendEscaped(out, text []byte) []byte {
	for i := 0; i < len(text); i++ {
		out, i = appendPlain(out, text, i)
		if i == len(text) {
			break
		}
		switch c := text[i]; {
		case escapes[c] != 0:
			out = append(out, '\\', escapes[c])
		case c < ' ':
			out = append(out, '\\', 'u', '0', '0', '0'+c>>4, "0123456789abcdef"[c&15])
		default:
			out = append(out, c)
		}
	}
	return out
}

// AppendUnescaped undoes AppendEscaped. It gives up on what is not valid, and on
// surrogates. Out may lie in the memory of text, if it ends eight bytes or more before it.
func AppendUnescaped(out, text []byte) (_ []byte, ok bool) {
	start := len(out)
	for i := 0; i < len(text); {
		out, i = appendPlain(out, text, i)
		switch {
		case i == len(text):
		case text[i] == '\\' && i+1 < len(text) && unescapes[text[i+1]] != 0:
			out, i = append(out, unescapes[text[i+1]]), i+2
		case !isSpecial(text[i]):
			out, i = append(out, text[i]), i+1
		default:
			unit := codeUnit(text[i:])
			if text[i] != '\\' || unit < 0 || utf16.IsSurrogate(unit) {
				return nil, false
			}
			out, i = utf8.AppendRune(out, unit), i+len(`\u0000`)
		}
	}
	return out, utf8.Valid(out[start:])
}

// PlainEnd returns the index of the next quote, backslash or control character, or len(text).
func PlainEnd(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		if found := specials(binary.LittleEndian.Uint64(text[i:])); found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && !isSpecial(text[i]) {
		i++
	}
	return i
}

// Abridge returns JSON in which each string is cut to about limit bytes. What is not JSON stays so.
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
			out, kept = append(out, raw[kept:cutPoint(raw, i+1, i+1+limit)]...), end-1
		}
		i = end
	}
	if out == nil {
		return raw
	}
	return append(out, raw[kept:]...)
}

// cutPoint returns the first index from least on that is not within an escape of a valid string.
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
