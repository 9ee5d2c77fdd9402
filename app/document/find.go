package document

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Match is a place where a search found its text.
type Match struct {
	Start, End int
	// Number counts from 1 up to Total, which is 0 if there is no match.
	Number, Total int
}

// Find returns the first match from an offset on, or the last before it, in
// any letter case. It wraps around at the ends.
func (d *Document) Find(text string, from int, backward bool) Match {
	haystack := d.lower()
	needle := lowerSameLength([]byte(text))
	if len(needle) == 0 || !bytes.Contains(haystack, needle) {
		return Match{}
	}
	from = min(from, len(haystack))
	var at int
	if backward {
		at = indexBefore(haystack, needle, from)
	} else {
		at = indexFrom(haystack, needle, from)
	}
	return Match{
		Start:  at,
		End:    at + len(needle),
		Number: bytes.Count(haystack[:at], needle) + 1,
		Total:  bytes.Count(haystack, needle),
	}
}

func indexFrom(haystack, needle []byte, from int) int {
	if at := bytes.Index(haystack[from:], needle); at >= 0 {
		return from + at
	}
	return bytes.Index(haystack, needle)
}

func indexBefore(haystack, needle []byte, before int) int {
	if at := bytes.LastIndex(haystack[:before], needle); at >= 0 {
		return at
	}
	return bytes.LastIndex(haystack, needle)
}

// lowerSameLength returns a copy in lower case in which every offset is the same.
func lowerSameLength(text []byte) []byte {
	lower := slices.Clone(text)
	for at := 0; at < len(lower); at++ {
		if c := lower[at]; 'A' <= c && c <= 'Z' {
			lower[at] += 'a' - 'A'
		} else if c >= utf8.RuneSelf {
			r, size := utf8.DecodeRune(lower[at:])
			if utf8.RuneLen(unicode.ToLower(r)) == size {
				utf8.EncodeRune(lower[at:], unicode.ToLower(r))
			}
			at += size - 1
		}
	}
	return lower
}
