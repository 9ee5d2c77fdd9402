package rawjson

// The library reads about a byte at a time and allocates a decoder for each value, which is most of the cost
// of a large result or a flood of messages. A fuzz test holds this scanner to the same verdicts.

// Each function takes an offset, and returns the one after what it has passed, or broken.
const broken = -1

// maxDepth is the library's.
const maxDepth = 10_000

func skipSpace(raw []byte, at int) int {
	for at < len(raw) && (raw[at] == ' ' || raw[at] == '\n' || raw[at] == '\t' || raw[at] == '\r') {
		at++
	}
	return at
}

// byteAt is 0 past the end.
func byteAt(raw []byte, at int) byte {
	if uint(at) < uint(len(raw)) {
		return raw[at]
	}
	return 0
}

// ValueEnd returns the offset after the value that starts at an offset, or -1 if none does.
func ValueEnd(raw []byte, at int) int { return skipValue(raw, at, 0) }

func skipValue(raw []byte, at, depth int) int {
	switch first := byteAt(raw, at); first {
	case '"':
		return skipString(raw, at)
	case '{', '[':
		return walk(raw, at, depth, nil)
	case 't':
		return skipWord(raw, at, "true")
	case 'f':
		return skipWord(raw, at, "false")
	case 'n':
		return skipWord(raw, at, "null")
	}
	return skipNumber(raw, at)
}

// walk passes an object or an array, and shows each child to visit unless that is nil.
// The name is nil in an array, and the value is nil if it is broken.
func walk(raw []byte, at, depth int, visit func(name, value []byte)) int {
	isObject, closer := raw[at] == '{', raw[at]+2
	if depth == maxDepth {
		return broken
	}
	if at = skipSpace(raw, at+1); byteAt(raw, at) == closer {
		return at + 1
	}
	for {
		var name, value []byte
		end := broken
		if isObject {
			nameEnd := skipString(raw, at)
			if nameEnd == broken {
				return broken
			}
			name, at = raw[at:nameEnd], skipSpace(raw, nameEnd)
		}
		if !isObject || byteAt(raw, at) == ':' {
			if isObject {
				at = skipSpace(raw, at+1)
			}
			if end = skipValue(raw, at, depth+1); end != broken {
				value = raw[at:end:end]
			}
		}
		if visit != nil {
			visit(name, value)
		}
		if end == broken {
			return broken
		}
		if at = skipSpace(raw, end); byteAt(raw, at) == closer {
			return at + 1
		} else if byteAt(raw, at) != ',' {
			return broken
		}
		at = skipSpace(raw, at+1)
	}
}

func skipWord(raw []byte, at int, word string) int {
	if len(raw)-at < len(word) || string(raw[at:at+len(word)]) != word {
		return broken
	}
	return at + len(word)
}

func skipDigits(raw []byte, from int) int {
	at := from
	for byteAt(raw, at)-'0' <= 9 {
		at++
	}
	if at == from {
		return broken
	}
	return at
}

func skipNumber(raw []byte, at int) int {
	if byteAt(raw, at) == '-' {
		at++
	}
	if byteAt(raw, at) == '0' {
		at++
	} else {
		at = skipDigits(raw, at)
	}
	if byteAt(raw, at) == '.' {
		at = skipDigits(raw, at+1)
	}
	if byteAt(raw, at)|0x20 == 'e' {
		if at++; byteAt(raw, at) == '+' || byteAt(raw, at) == '-' {
			at++
		}
		at = skipDigits(raw, at)
	}
	return at
}

// skipString starts at the opening quote.
func skipString(raw []byte, at int) int {
	if byteAt(raw, at) != '"' {
		return broken
	}
	for at++; ; {
		switch at = PlainEnd(raw, at); {
		case byteAt(raw, at) == '"':
			return at + 1
		case byteAt(raw, at) != '\\':
			return broken
		case unescapes[byteAt(raw, at+1)] != 0:
			at += 2
		case codeUnit(raw[at:]) >= 0:
			at += len(`\u0000`)
		default:
			return broken
		}
	}
}
