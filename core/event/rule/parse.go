package rule

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/listfile"
	"mcploupe/internal/base/rawjson"
)

var (
	format = listfile.Format{
		Version: 1, Noun: "listener",
		FileKeys: []string{"version", "listeners", "$schema"},
		EntryKeys: []string{
			"name", "on", "priority", "when", "after", "times", "break", "log", "delay", "set", "respond", "fail", "enabled",
		},
	}
	failKeys = []string{"code", "message", "data"}
)

// Parse reads a listeners file. An error names the listener and the place.
func Parse(name string, text []byte) ([]*Rule, error) {
	_, rules, err := parse(name, text)
	return rules, err
}

func parse(name string, text []byte) (*listfile.File, []*Rule, error) {
	file, err := format.Parse(name, text)
	if err != nil {
		return nil, nil, err
	}
	entries, err := file.Entries()
	var rules []*Rule
	for _, entry := range entries {
		rule, err := readRule(file, entry)
		if err != nil {
			return nil, nil, err
		}
		rule.Source = fmt.Sprintf("%s:%d", filepath.Base(name), file.Line(entry.Value))
		rules = append(rules, rule)
	}
	return file, rules, err
}

func readRule(file *listfile.File, entry listfile.Entry) (*Rule, error) {
	var spec Spec
	for _, key := range format.EntryKeys {
		if entry.Members[key] != nil {
			if err := readMember(file, entry, key, &spec); err != nil {
				return nil, err
			}
		}
	}
	rule, err := Compile(spec)
	if field, ok := errors.AsType[*FieldError](err); ok {
		return nil, file.ErrorAt(cmp.Or(entry.Members[field.Key], entry.Value), "in %s, %v", entry.Label, err)
	}
	return rule, err
}

func readMember(file *listfile.File, entry listfile.Entry, key string, spec *Spec) error {
	value := entry.Members[key]
	raw := listfile.Plain(value)
	switch {
	case key == "delay" && rawjson.Kind(raw) == '0':
		return file.ErrorAt(value, `in %s, "delay" needs a unit: write "%sms" or "%ss"`, entry.Label, raw, raw)
	case key == "fail" && rawjson.Kind(raw) != 'n':
		members, err := file.Object(value, failKeys, `"fail" in `+entry.Label)
		if err != nil {
			return err
		}
		var object rawjson.Object
		for name, member := range members {
			object = object.With(name, listfile.Plain(member))
		}
		raw = object.With("code", listfile.AsInteger(object.Get("code"))).Raw()
		spec.Fail = new(jsonrpc.Error)
	}
	return listfile.Decode(file, entry, key, raw, spec)
}
