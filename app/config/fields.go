package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"mcploupe/internal/base/nesting"
	"mcploupe/internal/base/rawjson"
)

// fields is an object whose keys may be in any letter case, and in snake_case.
// A value of the wrong type sets err, which nested objects share. The first error is kept.
type fields struct {
	rawjson.Object
	err *error
}

func fieldsOf(raw rawjson.Value) fields { return fields{rawjson.Members(raw), new(error)} }

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// fold normalizes a key or keyword for comparison.
func fold(name string) string { return strings.ToLower(separators.Replace(name)) }

// get returns the first of the named members that is there and not null.
func (f fields) get(names ...string) rawjson.Value {
	for _, name := range names {
		for _, member := range slices.Backward(f.Object) {
			if fold(member.Name) == fold(name) && rawjson.Kind(member.Value) != 'n' {
				return member.Value
			}
		}
	}
	return nil
}

func (f fields) fail(err error) { *f.err = cmp.Or(*f.err, err) }

// expect reports whether a value is present and has one of the kinds, as rawjson.Kind names them.
func (f fields) expect(name string, value rawjson.Value, kinds, wanted string) bool {
	ok := value != nil && strings.IndexByte(kinds, rawjson.Kind(value)) >= 0
	if value != nil && !ok {
		f.fail(fmt.Errorf("%s must be %s, not %s", name, wanted, rawjson.Describe(value)))
	}
	return ok
}

// scalar returns a string's content, or the text of a number or boolean.
func (f fields) scalar(name string, value rawjson.Value) string {
	if !f.expect(name, value, `"0tf`, "a string") {
		return ""
	}
	return rawjson.Plain(value)
}

func (f fields) object(names ...string) fields {
	return fields{rawjson.Members(f.get(names...)), f.err}
}

func (f fields) text(names ...string) string { return f.scalar(names[0], f.get(names...)) }

func (f fields) is(name string) bool { return strings.EqualFold(f.text(name), "true") }

func (f fields) list(name string) (words []string) {
	f.expect(name, f.get(name), "[", "an array")
	for i, element := range rawjson.Elements(f.get(name)) {
		words = append(words, f.scalar(fmt.Sprintf("%s[%d]", name, i), element))
	}
	return words
}

// pairs calls add for each member of an object that is not null.
func (f fields) pairs(name string, add func(key, value string)) {
	f.expect(name, f.get(name), "{", "an object")
	for _, member := range rawjson.Members(f.get(name)) {
		if rawjson.Kind(member.Value) != 'n' {
			add(member.Name, f.scalar(name+"."+member.Name, member.Value))
		}
	}
}

// fromTOML returns the servers of Codex's file as JSON, in their written order.
func fromTOML(text []byte) (rawjson.Value, error) {
	if err := nesting.Check(text); err != nil {
		return nil, err
	}
	var document map[string]any
	meta, err := toml.Decode(string(text), &document)
	if syntax, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, fmt.Errorf("line %d, column %d: %s", syntax.Position.Line, syntax.Position.Col, syntax.Message)
	}
	var servers rawjson.Object
	for _, key := range meta.Keys() {
		table, ok := document[key[0]].(map[string]any)
		if ok && len(key) > 1 && fold(key[0]) == "mcpservers" && !servers.Has(key[1]) {
			entry, err := rawjson.Encode(table[key[1]])
			if err != nil {
				entry = rawjson.Value("null") // inf or nan, which makes only this entry invalid
			}
			servers = servers.With(key[1], entry)
		}
	}
	return rawjson.Set(nil, servers.Raw(), "mcpServers"), err
}
