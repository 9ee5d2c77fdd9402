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

// EncodeLike writes a value that was made from an old one, whose text is raw.
// What is unchanged keeps its text, and members keep their order, which jq forgets.
func EncodeLike(value, old any, raw rawjson.Value) rawjson.Value {
	if raw != nil && reflect.DeepEqual(value, old) {
		return raw
	}
	switch value := value.(type) {
	case map[string]any:
		oldMembers, written := rawjson.Members(raw), map[string]bool{}
		oldValues, _ := old.(map[string]any)
		var object rawjson.Object
		write := func(name string, raw rawjson.Value) {
			if member, kept := value[name]; kept && !written[name] {
				object, written[name] = append(object, rawjson.Member{Name: name, Value: EncodeLike(member, oldValues[name], raw)}), true
			}
		}
		texts := make(map[string]rawjson.Value, len(oldMembers))
		for _, member := range oldMembers {
			texts[member.Name] = member.Value
		}
		for _, member := range oldMembers {
			write(member.Name, texts[member.Name])
		}
		for _, name := range slices.Sorted(maps.Keys(value)) {
			write(name, nil)
		}
		return object.Raw()
	case []any:
		oldElements, elements := rawjson.Elements(raw), make([]rawjson.Value, len(value))
		oldValues, _ := old.([]any)
		for i, element := range value {
			if i < len(oldElements) {
				elements[i] = EncodeLike(element, oldValues[i], oldElements[i])
			} else {
				elements[i] = EncodeLike(element, nil, nil)
			}
		}
		return rawjson.Array(elements)
	}
	return Encode(value)
}
