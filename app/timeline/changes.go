package timeline

import (
	"maps"
	"slices"
	"strings"

	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

const (
	// maxPaths is how many changed fields of one step are looked at.
	maxPaths = 50
	// maxPathDepth is the depth below which a change counts as one of the whole value.
	maxPathDepth = 8
)

// Change is what a listener changed in a message.
type Change struct {
	// Fields names them, such as "arguments.tenant".
	Fields string
	// OverwrittenBy is the first later listener that changed one of them again, or "".
	OverwrittenBy string
}

// path leads to a value through the names of objects' members.
type path []string

// covers reports whether a change at p replaces the value at other.
func (p path) covers(other path) bool { return len(p) <= len(other) && slices.Equal(p, other[:len(p)]) }

// LoadChanges reads a row's changes from the capture. The result is by step.
func LoadChanges(store *capture.Store, row eventlog.Row, secrets secret.Set) map[int]Change {
	changes := map[int]Change{}
	// standing has the paths of the steps whose changes nothing has overwritten.
	standing := map[int][]path{}
	for index, step := range row.Steps {
		if !step.Changed || step.Outcome == capture.OutcomeAnswered {
			continue
		}
		record, _ := store.Record(step.Position) // the detail reports a record that cannot be read
		paths := changedPaths(nil, nil, []byte(record.Before), []byte(record.After))
		for earlier, earlierPaths := range standing {
			if row.Steps[earlier].Event == step.Event && overwrites(paths, earlierPaths) {
				changes[earlier] = Change{Fields: changes[earlier].Fields, OverwrittenBy: step.Listener}
				delete(standing, earlier)
			}
		}
		standing[index] = paths
		changes[index] = Change{Fields: human.Line(secrets.Text(describe(paths)), 200)}
	}
	return changes
}

func overwrites(later, earlier []path) bool {
	return slices.ContainsFunc(later, func(one path) bool { return slices.ContainsFunc(earlier, one.covers) })
}

// changedPaths appends the paths at which two values differ. An array counts as one value.
func changedPaths(paths []path, at path, before, after rawjson.Value) []path {
	if len(paths) >= maxPaths || rawjson.Equal(before, after) {
		return paths
	}
	if rawjson.Kind(before) != '{' || rawjson.Kind(after) != '{' || len(at) >= maxPathDepth {
		return append(paths, slices.Clone(at))
	}
	old := map[string]rawjson.Value{}
	for _, member := range rawjson.Members(before) {
		old[member.Name] = member.Value
	}
	for _, member := range rawjson.Members(after) {
		paths = changedPaths(paths, append(at, member.Name), old[member.Name], member.Value)
		delete(old, member.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(old)) {
		paths = changedPaths(paths, append(at, name), old[name], nil)
	}
	return paths
}

// describe leaves out the "params" or "result" with which nearly every path begins.
func describe(paths []path) string {
	names := make([]string, len(paths))
	for i, one := range paths {
		if len(one) > 1 && (one[0] == "params" || one[0] == "result") {
			one = one[1:]
		}
		names[i] = strings.Join(one, ".")
	}
	return strings.Join(names, ", ")
}
