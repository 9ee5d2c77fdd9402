package rule

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"

	"mcploupe/internal/rawjson"
)

// Edit returns a listeners file in which the listener of that name is replaced
// by spec, or removed if spec is nil. With no name, spec is added. The file's
// comments and its other listeners stay as they are written.
func Edit(fileName string, text []byte, name string, spec *Spec) ([]byte, error) {
	rules, err := Parse(fileName, text)
	if err != nil {
		return nil, err
	}
	file, _ := parseSource(fileName, text) // Parse has done the same
	list := file.list
	at := slices.IndexFunc(rules, func(rule *Rule) bool { return rule.Name == name })
	switch {
	case name == "":
		list.Elements = append(list.Elements, hujson.Value{BeforeExtra: []byte("\n    "), Value: new(hujson.Object)})
		update(list.Elements[len(rules)].Value.(*hujson.Object), *spec)
	case at < 0:
		return nil, fmt.Errorf("%s no longer has a listener named %q", fileName, name)
	case spec == nil:
		list.Elements = slices.Delete(list.Elements, at, at+1)
	default:
		update(list.Elements[at].Value.(*hujson.Object), *spec)
	}
	edited := append(bytes.TrimRight(file.root.Pack(), "\r\n"), '\n')
	_, err = Parse(fileName, edited)
	return edited, err
}

func update(object *hujson.Object, spec Spec) {
	wanted := rawjson.Members(rawjson.MustEncode(spec))
	object.Members = slices.DeleteFunc(object.Members, func(member hujson.ObjectMember) bool { return !wanted.Has(keyOf(member)) })
	for _, member := range wanted {
		at := slices.IndexFunc(object.Members, func(old hujson.ObjectMember) bool { return keyOf(old) == member.Name })
		if at < 0 {
			name := hujson.Value{Value: hujson.String(member.Name)}
			if at = len(object.Members); at > 0 {
				name.BeforeExtra = []byte(" ")
			}
			object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: hujson.Value{BeforeExtra: []byte(" "), Value: hujson.Literal("null")}})
		}
		if value := &object.Members[at].Value; !rawjson.Equal(plain(value), member.Value) {
			fresh, _ := hujson.Parse(member.Value) // we have just written it
			value.Value = fresh.Value
		}
	}
}
