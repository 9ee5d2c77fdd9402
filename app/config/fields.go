package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"mcploupe/internal/base/rawjson"
)

// fields is an object whose keys may be in any letter case, and in snake_case.
// A value of the wrong type sets err, which nested objects share. The first error is kept.
type fields struct {
	rawjson.Object
	err *error
	// substituted counts the bytes that substitute has put in. Nested objects share it too.
	substituted *int
}

func fieldsOf(raw rawjson.Value) fields { return fields{rawjson.Members(raw), new(error), new(int)} }

func (f fields) nested(raw rawjson.Value) fields {
	f.Object = rawjson.Members(raw)
	return f
}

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
	return f.nested(f.get(names...))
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

// maxSubstituted bounds what variables add to one entry, since a short text can use a long value many times.
const maxSubstituted = 1 << 20

// substitute replaces each match of a pattern with the value for its groups.
func (f fields) substitute(text string, pattern *regexp.Regexp, value func(parts []string) string) string {
	return pattern.ReplaceAllStringFunc(text, func(written string) string {
		if *f.substituted > maxSubstituted {
			return written
		}
		replacement := value(pattern.FindStringSubmatch(written))
		*f.substituted += len(replacement)
		if *f.substituted > maxSubstituted {
			f.fail(fmt.Errorf("the variables expand to more than the limit of %d MiB", maxSubstituted>>20))
		}
		return replacement
	})
}
