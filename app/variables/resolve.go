package variables

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcploupe/internal/base/jq"
	"mcploupe/internal/base/rawjson"
)

const (
	// maxInsertedBytes bounds what the variables add to one request.
	maxInsertedBytes = 64 << 20
	// maxDescribed is how many variables Describe lists.
	maxDescribed = 8
)

var (
	reference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{` + namePattern + `\}\}`)
	})
	wholeReference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^` + reference().String() + `$`)
	})
	// uriReference is a reference after a URI template has escaped it.
	uriReference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`%7B%7B(` + namePattern + `)%7D%7D`)
	})
)

// Reference is what is typed to use a variable.
func Reference(name string) string { return "{{" + name + "}}" }

// IsReference reports whether a text is {{name}} and nothing else.
func IsReference(text string) bool { return wholeReference().MatchString(text) }

// Use is how a request was made from variables, in the terms of a saved call. It holds none of their values.
type Use struct {
	Names []string
	// Arguments have null where a variable goes.
	Arguments rawjson.Value
	// URI is a resource's, with the references left in.
	URI string
	// With is the jq that puts the variables in.
	With string
}

// Resolve replaces each {{name}} in the strings of a JSON value, if that variable exists.
// A string that is only a reference becomes the variable's value, with its type.
func (s *Set) Resolve(typed rawjson.Value) (rawjson.Value, Use, error) {
	return (&resolver{set: s}).resolve(typed)
}

// ResolveAsText is Resolve for arguments that must stay strings, as a prompt's must.
func (s *Set) ResolveAsText(typed rawjson.Value) (rawjson.Value, Use, error) {
	return (&resolver{set: s, asText: true}).resolve(typed)
}

type resolver struct {
	set    *Set
	asText bool

	names, assignments []string
	inserted           int
}

func (r *resolver) resolve(typed rawjson.Value) (rawjson.Value, Use, error) {
	if len(r.set.All) == 0 {
		return typed, Use{}, nil
	}
	resolved, blanked := r.walk("", typed)
	if r.inserted > maxInsertedBytes {
		return nil, Use{}, fmt.Errorf("the variables would add more than the limit of %d MiB", maxInsertedBytes>>20)
	}
	if len(r.names) == 0 {
		return typed, Use{}, nil
	}
	return resolved, Use{Names: r.names, Arguments: blanked, With: strings.Join(r.assignments, " | ")}, nil
}

// walk returns a value with its variables put in, and with null in their places.
func (r *resolver) walk(path string, value rawjson.Value) (resolved, blanked rawjson.Value) {
	if !bytes.Contains(value, []byte("{{")) {
		return value, value
	}
	switch rawjson.Kind(value) {
	case '{':
		members := rawjson.Members(value)
		blanks := slices.Clone(members)
		for i, member := range members {
			members[i].Value, blanks[i].Value = r.walk(jq.MemberPath(path, member.Name), member.Value)
		}
		return members.Raw(), blanks.Raw()
	case '[':
		elements := rawjson.Elements(value)
		blanks := slices.Clone(elements)
		for i, element := range elements {
			elements[i], blanks[i] = r.walk(jq.ElementPath(path, i), element)
		}
		return rawjson.Array(elements), rawjson.Array(blanks)
	}
	resolved, expression := r.fillString(string(value))
	if expression == string(value) {
		return value, value
	}
	r.assignments = append(r.assignments, path+" = "+expression)
	return resolved, rawjson.Value("null")
}

// fillString works on a string's JSON text, so that \u007b can be typed for a brace that starts no reference.
func (r *resolver) fillString(quoted string) (resolved rawjson.Value, expression string) {
	if content := unquoted(quoted); IsReference(content) && !r.asText {
		if variable, ok := r.use(content); ok {
			return variable.Value, "$" + variable.Name
		}
	}
	filled := reference().ReplaceAllStringFunc(quoted, func(found string) string {
		if variable, ok := r.use(found); ok {
			return unquoted(string(rawjson.Quote(rawjson.Plain(variable.Value))))
		}
		return found
	})
	expression = reference().ReplaceAllStringFunc(quoted, func(found string) string {
		if variable, ok := r.set.Get(nameIn(found)); ok {
			return `\($` + variable.Name + `)`
		}
		return found
	})
	return rawjson.Value(filled), expression
}

// use counts a reference. It reports false if there is no such variable, or no room for its value.
func (r *resolver) use(found string) (Variable, bool) {
	variable, ok := r.set.Get(nameIn(found))
	r.inserted += len(variable.Value)
	if ok && !slices.Contains(r.names, variable.Name) {
		r.names = append(r.names, variable.Name)
	}
	return variable, ok && r.inserted <= maxInsertedBytes
}

func nameIn(found string) string { return strings.Trim(found, "{}") }

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

// ForURI turns the use of variables in a template's arguments into that in its URI.
// TypedURI is the template expanded with the references left in.
func (u Use) ForURI(template, typedURI string) Use {
	if len(u.Names) == 0 {
		return u
	}
	escape := " | @uri"
	if strings.Contains(template, "{+") || strings.Contains(template, "{#") {
		escape = "" // these expansions keep slashes
	}
	expression := uriReference().ReplaceAllStringFunc(string(rawjson.Quote(typedURI)), func(found string) string {
		if name := uriReference().FindStringSubmatch(found)[1]; slices.Contains(u.Names, name) {
			return `\($` + name + escape + `)`
		}
		return found
	})
	return Use{Names: u.Names, URI: uriReference().ReplaceAllString(typedURI, "{$1}"), With: ".uri = " + expression}
}

// Describe says what each reference in a text stands for, one on a line.
func (s *Set) Describe(text string) string {
	var lines []string
	for _, found := range reference().FindAllString(text, 100*maxDescribed) {
		line := found + " is not a variable, and is sent as typed."
		if variable, ok := s.Get(nameIn(found)); ok {
			line = found + " = " + variable.Shown()
		}
		if len(lines) < maxDescribed && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
