// Package variables has the values that the user keeps from one call for the next, and puts them where {{name}} is typed.
// They are in memory only, since any of them may be a credential.
package variables

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

const (
	maxVariables  = 200
	maxTotalBytes = 32 << 20
	// namePattern is what jq allows after $.
	namePattern = `[A-Za-z_]\w{0,63}`
)

var (
	validName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^` + namePattern + `$`)
	})
	word = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(namePattern)
	})
)

// Variable is a JSON value with a name.
type Variable struct {
	Name  string
	Value rawjson.Value
	// Secret says that the value holds a known credential.
	Secret bool
	// Origin is zero for a value that was typed.
	Origin Origin
}

// Origin is the place in a result that a value was kept from.
type Origin struct {
	// Request identifies the call that gave the result.
	Request string
	// Expression is jq on the result.
	Expression string
}

// New returns a variable, which is secret if it holds one of the known credentials.
func New(name string, value rawjson.Value, known secret.Set) Variable {
	return Variable{Name: name, Value: value, Secret: !bytes.Equal(known.Bytes(value), value)}
}

// Shown is the value on one short line, or the mask.
func (v Variable) Shown() string {
	if v.Secret {
		return secret.Mask
	}
	return human.Line(string(v.Value), 200)
}

// CheckName returns an error unless both jq and {{name}} can use the name.
func CheckName(name string) error {
	if name == "ENV" || name == "__loc__" {
		return fmt.Errorf("the name %q belongs to jq: choose another", name)
	}
	if !validName().MatchString(name) {
		return fmt.Errorf("%.80q is not a variable name: use up to 64 letters, digits and _, with no digit first", name)
	}
	return nil
}

// SuggestName makes a name of the last key in a jq path, or of a column's title.
func SuggestName(path string) string {
	words := word().FindAllString(strings.NewReplacer("-", "_", " ", "_").Replace(path), -1)
	if len(words) == 0 {
		return "value"
	}
	return words[len(words)-1]
}

// ParseValue reads typed text as JSON, or else as a string.
func ParseValue(text string) rawjson.Value {
	if trimmed := []byte(strings.TrimSpace(text)); rawjson.Valid(trimmed) {
		return rawjson.Compact(trimmed)
	}
	return rawjson.Quote(text)
}

// Set is the variables of the window. It belongs to the UI thread.
type Set struct {
	// All is in the order in which they were first kept.
	All []Variable
	// Revision changes whenever All does.
	Revision int
}

func (s *Set) index(name string) int {
	return slices.IndexFunc(s.All, func(variable Variable) bool { return variable.Name == name })
}

// Get returns the variable with a name.
func (s *Set) Get(name string) (Variable, bool) {
	if at := s.index(name); at >= 0 {
		return s.All[at], true
	}
	return Variable{}, false
}

// Put adds a variable, or replaces the one with its name.
func (s *Set) Put(variable Variable) error {
	if err := CheckName(variable.Name); err != nil {
		return err
	}
	if !variable.Secret && bytes.Contains(variable.Value, []byte(secret.Mask)) {
		return fmt.Errorf("the value has %s in place of a credential: type the credential instead", secret.Mask)
	}
	all := slices.Clone(s.All)
	if at := s.index(variable.Name); at >= 0 {
		all[at] = variable
	} else {
		all = append(all, variable)
	}
	size := 0
	for _, kept := range all {
		size += len(kept.Value)
	}
	if len(all) > maxVariables || size > maxTotalBytes {
		const format = "could not keep %s: the limit is %d variables, and %d MiB in all. Remove a variable first"
		return fmt.Errorf(format, variable.Name, maxVariables, maxTotalBytes>>20)
	}
	s.All = all
	s.Revision++
	return nil
}

// Remove removes the variable with a name, if there is one.
func (s *Set) Remove(name string) {
	s.All = slices.DeleteFunc(s.All, func(variable Variable) bool { return variable.Name == name })
	s.Revision++
}

// MaskedValues is Values with the mask for each secret one, as a result on screen has it.
func (s *Set) MaskedValues() map[string]rawjson.Value {
	values := s.Values()
	for _, variable := range s.All {
		if variable.Secret {
			values[variable.Name] = rawjson.Quote(secret.Mask)
		}
	}
	return values
}

// Values returns a copy of the values, by name.
func (s *Set) Values() map[string]rawjson.Value {
	values := map[string]rawjson.Value{}
	for _, variable := range s.All {
		values[variable.Name] = variable.Value
	}
	return values
}
