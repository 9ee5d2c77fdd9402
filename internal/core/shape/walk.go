package shape

import (
	"slices"
	"strconv"

	"mcploupe/internal/base/rawjson"
)

// Subschema is a schema object and its place in the root schema.
type Subschema struct {
	rawjson.Object
	// Path has the keys and indexes that lead here. It is valid only during the visit.
	Path []string
}

// PropertyPath returns the names of the nested properties that the subschema describes.
// It returns nil for the root, and if any keyword but "properties" leads here.
func (s Subschema) PropertyPath() (names []string) {
	for step := range slices.Chunk(s.Path, 2) {
		if len(step) < 2 || step[0] != "properties" {
			return nil
		}
		names = append(names, step[1])
	}
	return names
}

// Walk visits a schema and then its subschemas. It does not follow references.
func Walk(schema rawjson.Value, visit func(Subschema)) {
	walker{visit: visit}.walk(schema, nil)
}

// WalkAll is like Walk, but also looks for subschemas under unknown keywords.
// It still skips data, such as defaults and examples.
func WalkAll(schema rawjson.Value, visit func(Subschema)) {
	walker{visit: visit, unknownKeywords: true}.walk(schema, nil)
}

type walker struct {
	visit           func(Subschema)
	unknownKeywords bool
}

func (w walker) walk(raw rawjson.Value, path []string) {
	for i, element := range rawjson.Elements(raw) {
		w.walk(element, append(path, strconv.Itoa(i)))
	}
	if rawjson.Kind(raw) != '{' {
		return
	}
	object := rawjson.Members(raw)
	w.visit(Subschema{object, path})
	for _, keyword := range object {
		switch {
		case slices.Contains(dataKeywords, keyword.Name):
		case slices.Contains(namedSchemaKeywords, keyword.Name):
			for _, named := range rawjson.Members(keyword.Value) {
				w.walk(named.Value, append(path, keyword.Name, named.Name))
			}
		case w.unknownKeywords || slices.Contains(schemaKeywords, keyword.Name):
			w.walk(keyword.Value, append(path, keyword.Name))
		}
	}
}
