package timeline

import "mcploupe/internal/base/rawjson"

// Edit is one value that a listener changed. Before or After is nil for a member that was added or removed.
type Edit struct {
	// Field is as in Change.Fields, or "" for the whole message.
	Field         string
	Before, After rawjson.Value
}

// Edits returns the values that differ between two versions of a message.
func Edits(before, after rawjson.Value) (edits []Edit) {
	for _, at := range changedPaths(nil, nil, before, after) {
		edits = append(edits, Edit{describe([]path{at}), rawjson.Get(before, at...), rawjson.Get(after, at...)})
	}
	return edits
}
