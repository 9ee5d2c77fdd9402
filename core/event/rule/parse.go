package rule

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/rawjson"
)

const fileVersion = 1

var (
	fileKeys     = []string{"version", "listeners", "$schema"}
	listenerKeys = []string{"name", "on", "priority", "when", "break", "log", "delay", "set", "fail", "enabled"}
	failKeys     = []string{"code", "message", "data"}
)

// source is a listeners file as it was written, with the place of each value.
type source struct {
	name string
	text []byte
	root hujson.Value
	// list is the array of listeners within root.
	list *hujson.Array
}

func parseSource(name string, text []byte) (*source, error) {
	file := &source{name: name, text: rawjson.ForHuJSON(text)}
	var err error
	if file.root, err = hujson.Parse(file.text); err != nil {
		return nil, fmt.Errorf("%s, %s", name, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	members, err := file.members(&file.root, fileKeys, "the file")
	if err != nil {
		return nil, err
	}
	if version := members["version"]; version != nil && string(plain(version)) != fmt.Sprint(fileVersion) {
		return nil, file.mistake(version, "the file has version %s, and this release reads version %d", plain(version), fileVersion)
	}
	if listeners := members["listeners"]; listeners != nil {
		file.list, _ = listeners.Value.(*hujson.Array)
	}
	if file.list == nil {
		return nil, file.mistake(&file.root, `the file needs "listeners", as an array`)
	}
	return file, nil
}

func (s *source) mistake(at *hujson.Value, format string, args ...any) error {
	line, column := rawjson.Position(s.text, at.StartOffset)
	return fmt.Errorf("%s, line %d, column %d: %s", s.name, line, column, fmt.Sprintf(format, args...))
}

func plain(value *hujson.Value) rawjson.Value {
	standard := value.Clone()
	standard.Minimize()
	return standard.Pack()
}

func keyOf(member hujson.ObjectMember) string {
	return strings.ToLower(rawjson.Text(plain(&member.Name)))
}

// members returns an object's values by their keys in lower case, all of which must be known.
func (s *source) members(value *hujson.Value, known []string, what string) (map[string]*hujson.Value, error) {
	object, ok := value.Value.(*hujson.Object)
	if !ok {
		return nil, s.mistake(value, "%s is %s, and must be an object", what, rawjson.Describe(plain(value)))
	}
	members := map[string]*hujson.Value{}
	for i, member := range object.Members {
		switch key := keyOf(member); {
		case !slices.Contains(known, key):
			return nil, s.mistake(&member.Name, "%s has the unknown key %s; the keys are %s", what, plain(&member.Name), strings.Join(known, ", "))
		case members[key] != nil:
			return nil, s.mistake(&member.Name, "%s has the key %q twice", what, key)
		default:
			members[key] = &object.Members[i].Value
		}
	}
	return members, nil
}

// Parse reads a listeners file. An error names the listener and the place.
func Parse(name string, text []byte) ([]*Rule, error) {
	file, err := parseSource(name, text)
	if err != nil {
		return nil, err
	}
	var rules []*Rule
	for i := range file.list.Elements {
		element := &file.list.Elements[i]
		rule, err := file.rule(element, i)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(rules, func(earlier *Rule) bool { return earlier.Name == rule.Name }) {
			return nil, file.mistake(element, "two listeners are named %q", rule.Name)
		}
		rules = append(rules, rule)
	}
	return rules, nil
}

func (s *source) rule(element *hujson.Value, index int) (*Rule, error) {
	what := fmt.Sprint("listener ", index+1)
	for _, member := range rawjson.Members(plain(element)) {
		if strings.EqualFold(member.Name, "name") {
			what = "the listener " + string(member.Value)
		}
	}
	members, err := s.members(element, listenerKeys, what)
	if err != nil {
		return nil, err
	}
	var spec Spec
	for _, key := range listenerKeys {
		if value := members[key]; value != nil {
			if err := s.read(&spec, key, value, what); err != nil {
				return nil, err
			}
		}
	}
	rule, err := Compile(spec)
	if field, ok := errors.AsType[*FieldError](err); ok {
		return nil, s.mistake(cmp.Or(members[field.Key], element), "in %s, %v", what, err)
	}
	line, _ := rawjson.Position(s.text, element.StartOffset)
	rule.Source = fmt.Sprintf("%s:%d", filepath.Base(s.name), line)
	return rule, nil
}

func (s *source) read(spec *Spec, key string, value *hujson.Value, what string) error {
	raw := plain(value)
	switch {
	case key == "delay" && rawjson.Kind(raw) == '0':
		return s.mistake(value, `in %s, "delay" needs a unit: write "%sms" or "%ss"`, what, raw, raw)
	case key == "fail" && rawjson.Kind(raw) != 'n':
		members, err := s.members(value, failKeys, `"fail" in `+what)
		if err != nil {
			return err
		}
		var object rawjson.Object
		for name, member := range members {
			object = object.With(name, plain(member))
		}
		raw, spec.Fail = object.Raw(), new(jsonrpc.Error)
	}
	if err := rawjson.Decode(rawjson.Object{{Name: key, Value: raw}}.Raw(), spec); err != nil {
		return s.mistake(value, "in %s, %v", what, err)
	}
	return nil
}
