package rawjson

// This scanner replaces the jsontext decoder, which is allocated for each value and was most of the cost of a
// large result or a flood of messages. A fuzz test checks that both accept the same input.
//
// Each skip function takes an offset, and returns the offset after what it skipped, or broken.

// broken is returned in place of an offset after a syntax error.
const broken = -1

// maxDepth is the same limit as in jsontext.
const maxDepth = 10_000

func skipSpace(raw []byte, at int) int {
	for at < len(raw) && (raw[at] == ' ' || raw[at] == '\n' || raw[at] == '\t' || raw[at] == '\r') {
		at++
	}
	return at
}

// byteAt returns 0 for an offset outside raw, including broken.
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

// walk skips an object or an array, and calls visit, if it is not nil, for each child.
// The name is nil in an array, and the value is nil if it is broken.
func walk(raw []byte, at, depth int, visit func(name, value []byte)) int {
	if depth == maxDepth {
		return broken
	}
	isObject := raw[at] == '{'
	closer := byte(']')
	if isObject {
		closer = '}'
	}
	at = skipSpace(raw, at+1)
	if byteAt(raw, at) == closer {
		return at + 1
	}
	for {
		var name, value []byte
		if isObject {
			nameEnd := skipString(raw, at)
			if nameEnd == broken {
				return broken
			}
			name = raw[at:nameEnd]
			at = skipColon(raw, nameEnd)
		}
		end := skipValue(raw, at, depth+1)
		if end != broken {
			value = raw[at:end:end]
		}
		if visit != nil {
			visit(name, value)
		}
		if end == broken {
			return broken
		}
		at = skipSpace(raw, end)
		if byteAt(raw, at) == closer {
			return at + 1
		}
		if byteAt(raw, at) != ',' {
			return broken
		}
		at = skipSpace(raw, at+1)
	}
}

// skipColon also skips the white space around the colon.
func skipColon(raw []byte, at int) int {
	at = skipSpace(raw, at)
	if byteAt(raw, at) != ':' {
		return broken
	}
	return skipSpace(raw, at+1)
}

func skipWord(raw []byte, at int, word string) int {
	if len(raw)-at < len(word) || string(raw[at:at+len(word)]) != word {
		return broken
	}
	return at + len(word)
}

func skipDigits(raw []byte, from int) int {
	at := from
	for '0' <= byteAt(raw, at) && byteAt(raw, at) <= '9' {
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
	if byteAt(raw, at) == 'e' || byteAt(raw, at) == 'E' {
		at++
		if byteAt(raw, at) == '+' || byteAt(raw, at) == '-' {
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
	at++
	for {
		at = PlainEnd(raw, at)
		switch {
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
