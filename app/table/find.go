package table

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

const (
	maxSources = 50
	// maxDepth is how many keys deep an array is looked for.
	maxDepth = 4
)

// Source is an array of objects that can be shown as a table.
type Source struct {
	// Name says where the array is, such as "entities" or "text 2: data.rows".
	Name    string
	Objects []rawjson.Value
}

// InResult finds the arrays of objects in a result's structured content and JSON text. In a result that has
// no content, such as a list, it looks at the result itself. Empty arrays come last.
func InResult(result rawjson.Value, secrets secret.Set) []Source {
	var found finder
	members := rawjson.Members(result)
	if !slices.ContainsFunc([]string{"structuredContent", "content", "contents", "messages"}, members.Has) {
		found.search(result, "result", 0)
		return found.sorted()
	}
	found.search(members.Get("structuredContent"), "structuredContent", 0)
	found.structured = len(found.sources)
	for i, text := range texts(members) {
		// Looking past the quote and escaped white space spares decoding a long text that is not JSON.
		if kind := rawjson.Kind(bytes.TrimLeft(text, `" \nrt`)); kind != '{' && kind != '[' {
			continue
		}
		if content := []byte(rawjson.Text(text)); rawjson.Valid(content) {
			name := fmt.Sprint("text ", i+1)
			found.prefix = name + ": "
			found.search(secrets.Bytes(content), name, 0)
		}
	}
	return found.sorted()
}

// InOutputs finds the rows in what a jq expression gave: one array of objects, or an object for each row.
// The arrays inside a single object follow.
func InOutputs(outputs []rawjson.Value) []Source {
	var found finder
	if allObjects(outputs) {
		found.sources = []Source{{Name: "output", Objects: outputs}}
	}
	if len(outputs) == 1 {
		found.search(outputs[0], "output", 0)
	}
	return found.sorted()
}

// texts returns the text of each block, or nil for a block that has none.
func texts(result rawjson.Object) (texts []rawjson.Value) {
	blocks := slices.Concat(rawjson.Elements(result.Get("content")), rawjson.Elements(result.Get("contents")))
	for _, message := range rawjson.Elements(result.Get("messages")) {
		blocks = append(blocks, rawjson.Get(message, "content"))
	}
	for _, block := range blocks {
		members := rawjson.Members(block)
		if members.Has("resource") {
			members = rawjson.Members(members.Get("resource"))
		}
		texts = append(texts, members.Get("text"))
	}
	return texts
}

type finder struct {
	sources []Source
	// structured counts the first sources, which are from structured content. Text often repeats them.
	structured int
	// prefix starts the name of an array that is under a key.
	prefix string
}

func (f *finder) search(value rawjson.Value, name string, depth int) {
	switch kind := rawjson.Kind(value); {
	case len(f.sources) == maxSources:
	case kind == '[':
		f.add(name, rawjson.Elements(value))
	case kind == '{' && depth < maxDepth:
		prefix := name + "."
		if depth == 0 {
			prefix = f.prefix
		}
		for _, member := range rawjson.Members(value) {
			f.search(member.Value, prefix+member.Name, depth+1)
		}
	}
}

func (f *finder) add(name string, elements []rawjson.Value) {
	repeats := func(source Source) bool {
		return slices.EqualFunc(source.Objects, elements, func(a, b rawjson.Value) bool { return rawjson.Equal(a, b) })
	}
	if allObjects(elements) && !slices.ContainsFunc(f.sources[:f.structured], repeats) {
		f.sources = append(f.sources, Source{Name: name, Objects: elements})
	}
}

func (f *finder) sorted() []Source {
	slices.SortStableFunc(f.sources, func(a, b Source) int {
		return cmp.Compare(min(len(b.Objects), 1), min(len(a.Objects), 1))
	})
	return f.sources
}

func allObjects(values []rawjson.Value) bool {
	return !slices.ContainsFunc(values, func(value rawjson.Value) bool { return rawjson.Kind(value) != '{' })
}

// WithRows returns the sources that are not empty.
func WithRows(sources []Source) []Source {
	return slices.DeleteFunc(slices.Clone(sources), func(source Source) bool { return len(source.Objects) == 0 })
}
