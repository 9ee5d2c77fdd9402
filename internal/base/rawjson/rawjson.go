// Package rawjson reads and builds JSON without changing what a peer wrote:
// numbers, key order, escapes and unknown fields all stay as they are.
package rawjson

import (
	"bytes"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Value is the text of one JSON value.
type Value = stdjson.RawMessage

// Lenient accepts duplicate names and invalid UTF-8, since a faulty peer's messages must still be shown.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Decode fills out from raw, matching keys exactly.
func Decode[T any](raw []byte, out *T) error {
	err := json.Unmarshal(raw, out, Lenient)
	if mismatch, ok := errors.AsType[*json.SemanticError](err); ok && mismatch.JSONKind != 0 {
		// The library's own text names Go types, which mean nothing to the peer's author.
		place := "the value"
		if mismatch.JSONPointer != "" {
			place = strconv.Quote(strings.TrimPrefix(string(mismatch.JSONPointer), "/"))
		}
		return fmt.Errorf("%s cannot be %s", place, Describe(Value{byte(mismatch.JSONKind)}))
	}
	return err
}

// Encode writes value on one line. It refuses invalid UTF-8.
func Encode[T any](value T) (Value, error) {
	return json.Marshal(value,
		jsontext.AllowDuplicateNames(true), jsontext.PreserveRawStrings(true), json.Deterministic(true))
}

// MustEncode is Encode for values that are known to be encodable. Invalid UTF-8 is replaced.
func MustEncode[T any](value T) Value {
	raw, err := json.Marshal(value, Lenient, jsontext.PreserveRawStrings(true), json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return raw
}

// Quote returns text as a JSON string. Invalid UTF-8 is replaced.
func Quote(text string) Value {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}

// Kind returns one of n, t, f, ", 0, { and [, or zero for anything else.
func Kind(raw []byte) byte { return byte(jsontext.Value(raw).Kind()) }

// Describe names the type of raw for a message, such as "a string".
func Describe(raw []byte) string {
	switch Kind(raw) {
	case 'n':
		return "null"
	case 't', 'f':
		return "a boolean"
	case '"':
		return "a string"
	case '0':
		return "a number"
	case '{':
		return "an object"
	case '[':
		return "an array"
	}
	return "missing"
}

// Valid reports whether raw is exactly one JSON value.
func Valid(raw []byte) bool {
	end := skipValue(raw, skipSpace(raw, 0), 0)
	return end != broken && skipSpace(raw, end) == len(raw)
}

// Text returns the content of a JSON string, or "" for any other value.
func Text(raw []byte) string {
	if Kind(raw) != '"' {
		return ""
	}
	if end := PlainEnd(raw, 1); raw[0] == '"' && byteAt(raw, end) == '"' && utf8.Valid(raw[1:end]) {
		return string(raw[1:end])
	}
	text, _ := jsontext.AppendUnquote(nil, bytes.TrimSpace(raw))
	return string(text)
}

// Plain returns the content of a string, and the JSON text of any other value.
func Plain(raw []byte) string {
	if Kind(raw) == '"' {
		return Text(raw)
	}
	if len(raw) == 0 || skipNumber(raw, 0) == len(raw) {
		return string(raw)
	}
	return string(Compact(raw))
}

// Compact removes white space. Text that is not JSON comes back unchanged.
func Compact(raw []byte) Value { return format(raw) }

// Indent lays raw out over lines, unless it is too deep for that. Text that is not JSON comes back unchanged.
func Indent(raw []byte) Value {
	if int64(len(raw))+Measure(raw).Indentation > MaxIndented(raw) {
		return Compact(raw)
	}
	return format(raw, jsontext.WithIndent("  "))
}

func format(raw []byte, layout ...jsontext.Options) Value {
	options := append(layout, Lenient, jsontext.PreserveRawStrings(true))
	formatted, err := jsontext.AppendFormat(make([]byte, 0, len(raw)), raw, options...)
	if err != nil {
		return raw
	}
	return formatted
}

// Equal reports whether two values differ in white space and escapes at most.
func Equal(a, b []byte) bool {
	if Kind(a) == '"' && Kind(b) == '"' {
		return Text(a) == Text(b)
	}
	return bytes.Equal(Compact(a), Compact(b))
}

// Get follows object keys and array indexes. It returns nil where the path ends early.
func Get(raw []byte, path ...string) Value {
	for _, step := range path {
		if Kind(raw) != '[' {
			raw = MembersIn(raw, new(Room)).Get(step)
			continue
		}
		elements := Elements(raw)
		index, err := strconv.Atoi(step)
		if err != nil || index < 0 || index >= len(elements) {
			return nil
		}
		raw = elements[index]
	}
	return raw
}

// Elements returns the values of an array, which share raw's memory.
func Elements(raw []byte) []Value {
	if Kind(raw) != '[' {
		return nil
	}
	var elements []Value
	walk(raw, skipSpace(raw, 0), 0, func(_, element []byte) {
		if element != nil {
			elements = append(elements, element)
		}
	})
	return elements
}

// ElementsUpTo returns an array's first elements, and whether it has more than limit. The rest take no memory.
func ElementsUpTo(raw []byte, limit int) (elements []Value, more bool) {
	if Kind(raw) != '[' {
		return nil, false
	}
	walk(raw, skipSpace(raw, 0), 0, func(_, element []byte) {
		switch {
		case element == nil:
		case len(elements) < limit:
			elements = append(elements, element)
		default:
			more = true
		}
	})
	return elements, more
}

// Array joins values into a JSON array.
func Array(elements []Value) Value {
	out := Value{'['}
	for i, element := range elements {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, element...)
	}
	return append(out, ']')
}
