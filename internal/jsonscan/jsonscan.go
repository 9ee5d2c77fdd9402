// Package jsonscan has short cuts through rawjson for the code that runs once for
// each record. They allocate little, and leave whatever is unusual to rawjson.
// A fuzz test holds the two equal.
package jsonscan

import (
	"unsafe"

	"mcploupe/internal/rawjson"
)

// maxDepth is how deep a short cut goes.
const maxDepth = 64

// Room holds the members of a usual object, on its caller's stack.
type Room [8]rawjson.Member

// Object splits a valid object that is not deep, has no escape in its own names
// and nothing around it. Names and values share the memory of raw.
func Object(raw []byte, room *Room) (object rawjson.Object, ok bool) {
	if at(raw, 0) != '{' {
		return nil, false
	}
	object = room[:0]
	i := spaceEnd(raw, 1)
	for more := at(raw, i) != '}'; more; {
		nameEnd := PlainEnd(raw, i+1)
		if at(raw, i) != '"' || at(raw, nameEnd) != '"' || !isASCII(raw[i:nameEnd]) {
			return nil, false
		}
		start := afterColon(raw, nameEnd+1)
		end := ValueEnd(raw, start)
		if end < 0 {
			return nil, false
		}
		object = append(object, rawjson.Member{Name: unsafe.String(&raw[i+1], nameEnd-i-1), Value: raw[start:end:end]})
		i = spaceEnd(raw, end)
		if more = at(raw, i) == ','; more {
			i = spaceEnd(raw, i+1)
		}
	}
	return object, at(raw, i) == '}' && i == len(raw)-1
}

// Members is rawjson.Members.
func Members(raw []byte, room *Room) rawjson.Object {
	if object, ok := Object(raw, room); ok || len(raw) == 0 {
		return object
	}
	return rawjson.Members(raw)
}

// Get is rawjson.Get.
func Get(raw []byte, path ...string) rawjson.Value {
	var room Room
	for i, step := range path {
		if len(raw) == 0 {
			return nil
		}
		object, ok := Object(raw, &room)
		if !ok {
			return rawjson.Get(raw, path[i:]...)
		}
		raw = object.Get(step)
	}
	return raw
}

// First returns the first element of a valid array, or nil.
func First(raw []byte) rawjson.Value {
	if at(raw, 0) == '[' {
		start := spaceEnd(raw, 1)
		if end := ValueEnd(raw, start); end >= 0 {
			return raw[start:end:end]
		}
	}
	return Get(raw, "0")
}

// ValueEnd returns the index after the value that starts at i, or -1 if that is deep or not valid.
func ValueEnd(raw []byte, i int) int { return valueEnd(raw, i, maxDepth) }

func valueEnd(raw []byte, i, depth int) int {
	switch at(raw, i) {
	case '"':
		return stringEnd(raw, i)
	case '{':
		return listEnd(raw, i, '}', depth)
	case '[':
		return listEnd(raw, i, ']', depth)
	case 't':
		return wordEnd(raw, i, "true")
	case 'f':
		return wordEnd(raw, i, "false")
	case 'n':
		return wordEnd(raw, i, "null")
	}
	return numberEnd(raw, i)
}

func listEnd(raw []byte, i int, closer byte, depth int) int {
	if i = spaceEnd(raw, i+1); at(raw, i) == closer {
		return i + 1
	}
	for depth > 0 {
		if closer == '}' {
			if at(raw, i) != '"' {
				return -1
			}
			i = afterColon(raw, stringEnd(raw, i))
		}
		switch i = spaceEnd(raw, valueEnd(raw, i, depth-1)); at(raw, i) {
		case ',':
			i = spaceEnd(raw, i+1)
		case closer:
			return i + 1
		default:
			return -1
		}
	}
	return -1
}

func numberEnd(raw []byte, i int) int {
	if at(raw, i) == '-' {
		i++
	}
	if at(raw, i) == '0' {
		i++
	} else {
		i = digitsEnd(raw, i)
	}
	if at(raw, i) == '.' {
		i = digitsEnd(raw, i+1)
	}
	if c := at(raw, i); c == 'e' || c == 'E' {
		if i++; at(raw, i) == '+' || at(raw, i) == '-' {
			i++
		}
		i = digitsEnd(raw, i)
	}
	return i
}

func digitsEnd(raw []byte, start int) int {
	i := start
	for at(raw, i)-'0' <= 9 {
		i++
	}
	if i == start {
		return -1
	}
	return i
}

func wordEnd(raw []byte, i int, word string) int {
	if end := i + len(word); end <= len(raw) && string(raw[i:end]) == word {
		return end
	}
	return -1
}

func afterColon(raw []byte, i int) int {
	if i = spaceEnd(raw, i); at(raw, i) != ':' {
		return -1
	}
	return spaceEnd(raw, i+1)
}

func spaceEnd(raw []byte, i int) int {
	for uint(i) < uint(len(raw)) && raw[i] <= ' ' && (raw[i] == ' ' || raw[i] == '\n' || raw[i] == '\t' || raw[i] == '\r') {
		i++
	}
	return i
}

// at is zero outside raw, so that the index -1 of a failure is passed on.
func at(raw []byte, i int) byte {
	if uint(i) < uint(len(raw)) {
		return raw[i]
	}
	return 0
}

func isASCII(text []byte) bool {
	var all byte
	for _, c := range text {
		all |= c
	}
	return all < 0x80
}
