// Package shape reads the structure of a JSON Schema: its subschemas, references, types and unions.
// It does not validate; core/schema does.
//
// There is one view for each kind of caller:
//   - Walk visits the subschemas as they are written, for checks.
//   - Resolve merges a schema into one Shape, for forms and --arg. It gives up detail to do so.
//   - Expander splits a schema into Alternatives and keeps every constraint, for diffs.
package shape

import (
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/internal/base/rawjson"
)

// Keywords, by what their value holds.
var (
	namedSchemaKeywords = []string{"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
	schemaKeywords      = []string{
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
		"additionalProperties", "unevaluatedProperties", "propertyNames",
		"allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	}
	dataKeywords = []string{"const", "default", "enum", "examples"}
)

// Types returns the names in the value of a "type" keyword, which is one name or a list.
func Types(keyword rawjson.Value) (names []string) {
	for _, name := range append(rawjson.Elements(keyword), keyword) {
		if rawjson.Kind(name) == '"' {
			names = append(names, rawjson.Text(name))
		}
	}
	return names
}

// allowsNothing recognizes the schemas false and {"not": {}}. Zod writes the second for a value that is left out.
func allowsNothing(schema rawjson.Value) bool {
	const longest = 64 // a longer schema is not worth scanning for this
	if len(schema) > longest {
		return false
	}
	negated := string(rawjson.Compact(rawjson.Get(schema, "not")))
	return rawjson.Kind(schema) == 'f' || negated == "{}" || negated == "true"
}

// IsExternal reports whether a $ref points to another document.
func IsExternal(ref string) bool { return ref != "" && !strings.HasPrefix(ref, "#") }

// refPath returns the keys that lead from the root to the target of a $ref.
// Only JSON Pointers into the same document are followed.
func refPath(ref string) (path []string, ok bool) {
	fragment, local := strings.CutPrefix(ref, "#")
	pointer, err := url.PathUnescape(fragment)
	if !local || err != nil || !jsontext.Pointer(pointer).IsValid() {
		return nil, false
	}
	return slices.Collect(jsontext.Pointer(pointer).Tokens()), true
}
