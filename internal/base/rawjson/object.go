package rawjson

import (
	"errors"
	"slices"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// Member is one name and value of an object.
type Member struct {
	Name  string
	Value Value
}

// Object is a JSON object with its members in their written order.
type Object []Member

// ParseObject splits raw into members, which share its memory. With an error
// it returns those read so far; one that was cut short has a nil value.
func ParseObject(raw []byte) (Object, error) {
	if Kind(raw) != '{' {
		return nil, errors.New("not a JSON object")
	}
	object := make(Object, 0, 4)
	end := walk(raw, skipSpace(raw, 0), 0, func(name, value []byte) {
		object = append(object, Member{Text(name), value})
	})
	if end == broken || skipSpace(raw, end) < len(raw) {
		return object, errors.New("not one whole JSON object")
	}
	return object, nil
}

// Members is ParseObject that returns nil for anything but a valid object.
func Members(raw []byte) Object {
	object, err := ParseObject(raw)
	if err != nil {
		return nil
	}
	return object
}

// index finds the last member of that name, as most JSON parsers would.
func (o Object) index(name string) int {
	for i := len(o) - 1; i >= 0; i-- {
		if o[i].Name == name {
			return i
		}
	}
	return -1
}

// Has reports whether there is a member of that name.
func (o Object) Has(name string) bool { return o.index(name) >= 0 }

// Get returns the value of a member, or nil.
func (o Object) Get(name string) Value {
	if i := o.index(name); i >= 0 {
		return o[i].Value
	}
	return nil
}

// Text returns the content of a member that is a string, or "".
func (o Object) Text(name string) string { return Text(o.Get(name)) }

// With returns a copy in which name has the value. A nil value removes it.
func (o Object) With(name string, value Value) Object {
	changed := slices.Clone(o)
	i := o.index(name)
	switch {
	case value == nil:
		return slices.DeleteFunc(changed, func(member Member) bool { return member.Name == name })
	case i < 0:
		return append(changed, Member{name, value})
	}
	changed[i].Value = value
	return changed
}

// Raw writes the object, with each value as it is.
func (o Object) Raw() Value {
	size := len("{}")
	for _, member := range o {
		size += len(member.Name) + len(`"":,`) + len(member.Value)
	}
	out := append(make(Value, 0, size), '{')
	for i, member := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out, _ = jsontext.AppendQuote(out, member.Name) // it replaces invalid UTF-8
		out = append(out, ':')
		out = append(out, member.Value...)
	}
	return append(out, '}')
}

// Set returns raw with a value at a path of object keys, making objects on the way.
func Set(raw []byte, value Value, path ...string) Value {
	if len(path) == 0 {
		return value
	}
	object := Members(raw)
	return object.With(path[0], Set(object.Get(path[0]), value, path[1:]...)).Raw()
}

// Room is space for the members of a small object. A caller declares it on the stack to avoid an allocation.
type Room [8]Member

// maxSplitDepth is the deepest nesting that Split reads.
const maxSplitDepth = 64

// Split is a fast path for ParseObject that allocates nothing: names, too, share the memory of raw.
// It fails on an object that is deeply nested, has white space around it, or has names that need decoding.
func Split(raw []byte, room *Room) (object Object, ok bool) {
	if byteAt(raw, 0) != '{' {
		return nil, false
	}
	object = room[:0]
	ok = true
	end := walk(raw, 0, maxDepth-maxSplitDepth, func(name, value []byte) {
		for _, c := range name {
			if c == '\\' || c >= utf8.RuneSelf {
				ok = false
			}
		}
		object = append(object, Member{unsafe.String(&name[1], len(name)-2), value})
	})
	return object, ok && end == len(raw)
}

// MembersIn is Members that tries Split first.
func MembersIn(raw []byte, room *Room) Object {
	if object, ok := Split(raw, room); ok || len(raw) == 0 {
		return object
	}
	return Members(raw)
}
