package rawjson

import "unicode/utf8"

// CompactMembers splits an object that is already valid and compact, without the cost of Check and Compact.
// It may decline others that are, such as one with a \u escape.
func CompactMembers(raw []byte) (object Object, ok bool) {
	inString := false
	for at := 0; at < len(raw); at++ {
		switch c := raw[at]; {
		case c == '"':
			inString = !inString
		case c == '\\' && byteAt(raw, at+1) == 'u':
			return nil, false
		case c == '\\':
			at++
		case c <= ' ' && !inString:
			return nil, false
		}
	}
	object, err := ParseObject(raw)
	return object, err == nil && utf8.Valid(raw)
}
