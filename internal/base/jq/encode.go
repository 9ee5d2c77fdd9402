package jq

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"mcploupe/internal/base/rawjson"
)

// Decode keeps each number as it is written. Text that is not JSON gives nil, which is null to jq.
func Decode(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

// Encode writes a value on one line, with its keys sorted.
func Encode(value any) rawjson.Value {
	encoded, _ := gojq.Marshal(value) // it writes every value that jq can give
	return encoded
}

// EncodeLike encodes a value that was made from an old one, whose text is raw.
// Unchanged parts keep their text, and members keep their order, which jq loses.
func EncodeLike(value, old any, raw rawjson.Value) rawjson.Value {
	if raw == nil {
		return Encode(value)
	}
	if reflect.DeepEqual(value, old) {
		return raw
	}
	switch value := value.(type) {
	case map[string]any:
		oldValues, _ := old.(map[string]any)
		return encodeObject(value, oldValues, rawjson.Members(raw))
	case []any:
		oldValues, _ := old.([]any)
		return encodeArray(value, oldValues, rawjson.Elements(raw))
	}
	return Encode(value)
}

// encodeObject writes the old keys in their order, and then the new ones sorted.
func encodeObject(values, oldValues map[string]any, oldMembers rawjson.Object) rawjson.Value {
	var names []string
	oldTexts := make(map[string]rawjson.Value, len(oldMembers))
	for _, member := range oldMembers {
		names = append(names, member.Name)
		oldTexts[member.Name] = member.Value // of duplicate keys the last counts, as in Decode
	}
	names = append(names, slices.Sorted(maps.Keys(values))...)

	var object rawjson.Object
	written := map[string]bool{}
	for _, name := range names {
		if value, kept := values[name]; kept && !written[name] {
			written[name] = true
			text := EncodeLike(value, oldValues[name], oldTexts[name])
			object = append(object, rawjson.Member{Name: name, Value: text})
		}
	}
	return object.Raw()
}

func encodeArray(values, oldValues []any, oldTexts []rawjson.Value) rawjson.Value {
	elements := make([]rawjson.Value, len(values))
	for i, value := range values {
		if i < len(oldTexts) {
			elements[i] = EncodeLike(value, oldValues[i], oldTexts[i])
		} else {
			elements[i] = EncodeLike(value, nil, nil)
		}
	}
	return rawjson.Array(elements)
}
