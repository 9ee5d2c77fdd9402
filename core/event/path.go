package event

import (
	"slices"
	"strconv"

	"mcploupe/internal/base/rawjson"
)

// setAt returns raw with a value at a path of keys and indexes. It fails at an array for which the path has no index.
func setAt(raw, value rawjson.Value, path []string) (changed rawjson.Value, ok bool) {
	if len(path) == 0 {
		return value, true
	}
	if rawjson.Kind(raw) != '[' {
		object := rawjson.Members(raw)
		member, ok := setAt(object.Get(path[0]), value, path[1:])
		return object.With(path[0], member).Raw(), ok
	}
	elements := rawjson.Elements(raw)
	index, err := strconv.Atoi(path[0])
	if err != nil || index < 0 || index > len(elements) {
		return nil, false
	}
	if index == len(elements) {
		elements = append(elements, nil)
	}
	elements[index], ok = setAt(elements[index], value, path[1:])
	if elements[index] == nil {
		elements = slices.Delete(elements, index, index+1)
	}
	return rawjson.Array(elements), ok
}
