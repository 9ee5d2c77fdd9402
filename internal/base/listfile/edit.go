package listfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"mcploupe/internal/base/rawjson"
)

const (
	bom   = "\uFEFF"
	blank = " \t\r\n"
)

// Put replaces the entry of that name by a JSON object, or removes it if that
// is nil. With no name, the entry is added. Unchanged parts keep their comments and layout.
func (f *File) Put(name string, entry rawjson.Value) error {
	at := slices.IndexFunc(f.list.Elements, func(old hujson.Value) bool { return nameOf(old) == name })
	switch {
	case name == "" && entry != nil:
		f.add(entry)
	case at < 0:
		return fmt.Errorf("%s no longer has a %s named %q", f.name, f.format.Noun, name)
	case entry == nil:
		f.removeElement(f.list, at)
	default:
		f.updateObject(f.list.Elements[at].Value.(*hujson.Object), entry, strings.ToLower)
	}
	return nil
}

// Insert adds a member to the file, before its list.
func (f *File) Insert(key string, value rawjson.Value) {
	object := f.root.Value.(*hujson.Object)
	isList := func(member hujson.ObjectMember) bool { return member.Value.Value == f.list }
	at := slices.IndexFunc(object.Members, isList)
	gap := f.gapLike(object.Members[at].Name.BeforeExtra)
	object.Members = slices.Insert(object.Members, at, newMember(gap, key, value))
}

// Text returns the file as it now is.
func (f *File) Text() []byte {
	text := append(bytes.TrimRight(f.root.Pack(), "\r\n"), f.newline()...)
	if f.hasBOM {
		return append([]byte(bom), text...)
	}
	return text
}

func (f *File) newline() string {
	if bytes.Contains(f.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// gapLike returns the white space that lays a new value out like its neighbor: a space, or an indented line.
func (f *File) gapLike(neighbor hujson.Extra) string {
	at := bytes.LastIndexByte(neighbor, '\n')
	if at < 0 {
		return " "
	}
	line := neighbor[at+1:]
	return f.newline() + string(line[:len(line)-len(bytes.TrimLeft(line, blank))])
}

// moveComments moves the comments of one gap between values to the start of another.
func (f *File) moveComments(from, to *hujson.Extra) {
	comments := bytes.TrimRight(*from, blank)
	if len(comments) == 0 {
		return
	}
	*from = (*from)[len(comments):]
	if !bytes.HasPrefix(*to, []byte(f.newline())) {
		comments = slices.Concat(comments, []byte(f.newline()))
	}
	*to = slices.Concat(comments, *to)
}

func (f *File) add(entry rawjson.Value) {
	gap := f.newline() + "    "
	if count := len(f.list.Elements); count > 0 {
		gap = f.gapLike(f.list.Elements[count-1].BeforeExtra)
	}
	object := new(hujson.Object)
	f.updateObject(object, entry, strings.ToLower)
	if f.format.Multiline && gap != " " {
		object.AfterExtra = hujson.Extra(gap)
		for i := range object.Members {
			object.Members[i].Name.BeforeExtra = hujson.Extra(gap + "  ")
		}
	}
	f.appendElement(f.list, gap, object)
}

func (f *File) appendElement(array *hujson.Array, gap string, value hujson.ValueTrimmed) {
	element := hujson.Value{BeforeExtra: hujson.Extra(gap), Value: value}
	f.moveComments(&array.AfterExtra, &element.BeforeExtra)
	array.Elements = append(array.Elements, element)
}

func (f *File) removeElement(array *hujson.Array, at int) {
	next := &array.AfterExtra
	if at+1 < len(array.Elements) {
		next = &array.Elements[at+1].BeforeExtra
	}
	f.moveComments(&array.Elements[at].BeforeExtra, next)
	array.Elements = slices.Delete(array.Elements, at, at+1)
}

func parsed(raw rawjson.Value) hujson.ValueTrimmed {
	value, _ := hujson.Parse(rawjson.Compact(raw)) // callers give JSON
	return value.Value
}

func newMember(gap, key string, value rawjson.Value) hujson.ObjectMember {
	return hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra(gap), Value: hujson.Literal(rawjson.Quote(key))},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: parsed(value)},
	}
}

func (f *File) update(value *hujson.Value, wanted rawjson.Value) {
	object, isObject := value.Value.(*hujson.Object)
	array, isArray := value.Value.(*hujson.Array)
	switch {
	case rawjson.Equal(Plain(value), wanted):
	case isObject && rawjson.Kind(wanted) == '{':
		f.updateObject(object, wanted, func(key string) string { return key })
	case isArray && rawjson.Kind(wanted) == '[':
		f.updateArray(array, rawjson.Elements(wanted))
	default:
		value.Value = parsed(wanted)
	}
}

// updateObject edits an object to equal raw. Existing keys are passed through fold before they are compared.
func (f *File) updateObject(object *hujson.Object, raw rawjson.Value, fold func(string) string) {
	wanted := rawjson.Members(raw)
	kept := map[string]bool{}
	for at := len(object.Members) - 1; at >= 0; at-- {
		member := &object.Members[at]
		if key := fold(keyOf(*member)); wanted.Has(key) {
			f.update(&member.Value, wanted.Get(key))
			kept[key] = true
			continue
		}
		next := &object.AfterExtra
		if at+1 < len(object.Members) {
			next = &object.Members[at+1].Name.BeforeExtra
		}
		f.moveComments(&member.Name.BeforeExtra, next)
		object.Members = slices.Delete(object.Members, at, at+1)
	}
	for _, member := range wanted {
		if kept[member.Name] {
			continue
		}
		gap := ""
		if count := len(object.Members); count > 0 {
			gap = f.gapLike(object.Members[count-1].Name.BeforeExtra)
		}
		object.Members = append(object.Members, newMember(gap, member.Name, member.Value))
	}
}

func (f *File) updateArray(array *hujson.Array, wanted []rawjson.Value) {
	for at, element := range wanted {
		for len(array.Elements) > len(wanted) && !rawjson.Equal(Plain(&array.Elements[at]), element) {
			f.removeElement(array, at)
		}
		switch {
		case at < len(array.Elements):
			f.update(&array.Elements[at], element)
		case at == 0:
			f.appendElement(array, "", parsed(element))
		default:
			f.appendElement(array, f.gapLike(array.Elements[at-1].BeforeExtra), parsed(element))
		}
	}
	for len(array.Elements) > len(wanted) {
		f.removeElement(array, len(wanted))
	}
}
