// Package listfile reads and edits the files that people write by hand: a
// version and a list of named objects, with comments. Errors give the line and column.
package listfile

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"mcploupe/internal/base/nesting"
	"mcploupe/internal/base/rawjson"
)

// Format describes one kind of file.
type Format struct {
	Version int
	// Noun names an entry. The list's key is its plural.
	Noun string
	// FileKeys and EntryKeys are the allowed keys, in lower case.
	FileKeys, EntryKeys []string
	// Multiline gives each member of a new entry its own line.
	Multiline bool
}

// File is a file as it was written, with the place of each value.
type File struct {
	// Members has the file's values by their keys in lower case.
	Members Members

	format Format
	name   string
	text   []byte
	hasBOM bool
	root   hujson.Value
	list   *hujson.Array
}

// Members is an object's values by their keys in lower case.
type Members map[string]*hujson.Value

// Entry is one object of the list.
type Entry struct {
	// Label names the entry in an error, such as `the listener "shout"`.
	Label   string
	Value   *hujson.Value
	Members Members
}

// Parse reads a file, and checks its version, its keys and that it has the list. Entries checks the list itself.
func (f Format) Parse(name string, text []byte) (*File, error) {
	file := &File{format: f, name: name, text: rawjson.ForHuJSON(text), hasBOM: bytes.HasPrefix(text, []byte(bom))}
	if len(bytes.TrimSpace(file.text)) == 0 {
		return nil, fmt.Errorf(`%s is empty, and needs at least {"%ss": []}`, name, f.Noun)
	}
	err := nesting.Check(file.text)
	if err == nil {
		file.root, err = hujson.Parse(file.text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s, %s", name, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if err := file.checkVersion(); err != nil {
		return nil, err
	}
	file.Members, err = file.Object(&file.root, f.FileKeys, "the file")
	if err != nil {
		return nil, err
	}
	if list := file.Members[f.Noun+"s"]; list != nil {
		file.list, _ = list.Value.(*hujson.Array)
	}
	if file.list == nil {
		return nil, file.ErrorAt(&file.root, `the file needs "%ss", as an array`, f.Noun)
	}
	return file, nil
}

// checkVersion comes before the keys are checked, since a later version may have others.
func (f *File) checkVersion() error {
	object, ok := f.root.Value.(*hujson.Object)
	if !ok {
		return nil
	}
	for _, member := range object.Members {
		if !strings.EqualFold(keyOf(member), "version") {
			continue
		}
		written := Plain(&member.Value)
		version, _ := strconv.ParseFloat(rawjson.Plain(written), 64)
		if version != float64(f.format.Version) {
			const problem = "the file has version %s, and this release reads version %d"
			return f.ErrorAt(&member.Value, problem, written, f.format.Version)
		}
	}
	return nil
}

// Entries returns the list. An unknown key or a repeated name is an error.
func (f *File) Entries() ([]Entry, error) {
	var entries []Entry
	named := map[string]bool{}
	for i := range f.list.Elements {
		entry := Entry{Label: fmt.Sprint(f.format.Noun, " ", i+1), Value: &f.list.Elements[i]}
		name := nameOf(*entry.Value)
		if name != "" {
			entry.Label = fmt.Sprintf("the %s %q", f.format.Noun, name)
		}
		var err error
		entry.Members, err = f.Object(entry.Value, f.format.EntryKeys, entry.Label)
		if err != nil {
			return nil, err
		}
		if named[name] {
			return nil, f.ErrorAt(entry.Value, "two %ss are named %q", f.format.Noun, name)
		}
		if name != "" {
			named[name] = true
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// Object returns an object's values, all of whose keys must be known.
func (f *File) Object(value *hujson.Value, known []string, what string) (Members, error) {
	object, ok := value.Value.(*hujson.Object)
	if !ok {
		return nil, f.ErrorAt(value, "%s is %s, and must be an object", what, rawjson.Describe(Plain(value)))
	}
	members := Members{}
	for i, member := range object.Members {
		switch key := strings.ToLower(keyOf(member)); {
		case !slices.Contains(known, key):
			keys := strings.Join(known, ", ")
			return nil, f.ErrorAt(&member.Name, "%s has the unknown key %s; the keys are %s", what, Plain(&member.Name), keys)
		case members[key] != nil:
			return nil, f.ErrorAt(&member.Name, "%s has the key %q twice", what, key)
		default:
			members[key] = &object.Members[i].Value
		}
	}
	return members, nil
}

// Decode decodes raw into the field of out that has this JSON key.
func Decode[T any](file *File, entry Entry, key string, raw rawjson.Value, out *T) error {
	decode := func(value rawjson.Value) error {
		return rawjson.Decode(rawjson.Object{{Name: key, Value: value}}.Raw(), out)
	}
	err := decode(raw)
	if err != nil {
		err = decode(AsInteger(raw))
	}
	if err == nil {
		return nil
	}
	if rawjson.Kind(raw) == '0' && decode(rawjson.Value("0")) == nil {
		return file.ErrorAt(entry.Members[key], "in %s, %q must be a whole number of at most 15 digits", entry.Label, key)
	}
	return file.ErrorAt(entry.Members[key], "in %s, %v", entry.Label, err)
}

// AsInteger writes a whole number such as 10.0 or 1e1 as 10. Any other value comes back unchanged.
func AsInteger(raw rawjson.Value) rawjson.Value {
	number, err := strconv.ParseFloat(string(raw), 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) >= 1e15 {
		return raw
	}
	return strconv.AppendInt(nil, int64(number), 10)
}

// ErrorAt returns an error that starts with the file, line and column of a value.
func (f *File) ErrorAt(at *hujson.Value, format string, args ...any) error {
	line, column := rawjson.Position(f.text, at.StartOffset)
	return fmt.Errorf("%s, line %d, column %d: %s", f.name, line, column, fmt.Sprintf(format, args...))
}

// Line returns the line on which a value starts.
func (f *File) Line(value *hujson.Value) int {
	line, _ := rawjson.Position(f.text, value.StartOffset)
	return line
}

// Plain returns a value without comments or white space.
func Plain(value *hujson.Value) rawjson.Value {
	standard := value.Clone()
	standard.Minimize()
	return standard.Pack()
}

func keyOf(member hujson.ObjectMember) string { return rawjson.Text(Plain(&member.Name)) }

func nameOf(entry hujson.Value) string {
	for _, member := range rawjson.Members(Plain(&entry)) {
		if strings.EqualFold(member.Name, "name") {
			return rawjson.Text(member.Value)
		}
	}
	return ""
}
