package listfile

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

var pets = Format{
	Version:   1,
	Noun:      "pet",
	FileKeys:  []string{"version", "owner", "pets"},
	EntryKeys: []string{"name", "age", "toys"},
}

func readEntries(text string) ([]Entry, error) {
	file, err := pets.Parse("p.json", []byte(text))
	if err != nil {
		return nil, err
	}
	return file.Entries()
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                   `p.json is empty, and needs at least {"pets": []}`,
		`{"pets": [`:                            "p.json, line 1, column 11",
		`[]`:                                    "line 1, column 1: the file is an array, and must be an object",
		`{"pets": {}}`:                          `the file needs "pets", as an array`,
		`{"new": 1, "version": 2}`:              "column 23: the file has version 2, and this release reads version 1",
		"{\"pets\": [\n{\"tail\": 1}]}":         `line 2, column 2: pet 1 has the unknown key "tail"; the keys are name, age, toys`,
		`{"pets": [{"name":"a", "Name":"a"}]}`:  `the pet "a" has the key "name" twice`,
		`{"pets": [{"name":"a"},{"name":"a"}]}`: `column 24: two pets are named "a"`,
	} {
		_, err := readEntries(text)
		mcptest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestHandWrittenFilesAreRead(t *testing.T) {
	const text = "\uFEFF{\"Version\": 1.0, // note\r\n\"PETS\": [{\"Name\": \"a\", \"toys\": [1, /* old */ 2,]}, {}, {},]}"
	entries := mcptest.Must(readEntries(text))
	mcptest.Equal(t, "entries", len(entries), 3)
	mcptest.Equal(t, "label", entries[0].Label, `the pet "a"`)
	mcptest.Equal(t, "label with no name", entries[2].Label, "pet 3")
	mcptest.Equal(t, "toys", string(Plain(entries[0].Members["toys"])), "[1,2]")
}

func TestEditsKeepCommentsAndLayout(t *testing.T) {
	const before = `{
  "pets": [
    // the first
    {"Name": "a", "age": 1.50, "toys": ["ball", /* best */ "rope"]},
    {"name": "b"} // the last
  ]
}
`
	for _, c := range []struct{ name, entry, old, want string }{
		{"a", `{"name":"a","age":1.50,"toys":["ball","rope"]}`, "", ""},
		{"a", `{"name":"z","age":1.50,"toys":["ball","rope"]}`, `"a"`, `"z"`},
		{"a", `{"name":"a","toys":["ball","rope"]}`, ` "age": 1.50,`, ""},
		{"a", `{"name":"a","age":1.50,"toys":["rope"]}`, `"ball",`, ""},
		{"b", `{"name":"b","age":2}`, `"b"`, `"b", "age": 2`},
		{"", `{"name":"c"}`, " // the last", ", // the last\n    {\"name\": \"c\"}"},
		{"a", "", `    {"Name": "a", "age": 1.50, "toys": ["ball", /* best */ "rope"]},` + "\n", ""},
	} {
		asWindowsSaves := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
		for _, save := range []func(string) string{strings.Clone, asWindowsSaves} {
			file := mcptest.Must(pets.Parse("p.json", []byte(save(before))))
			var entry rawjson.Value
			if c.entry != "" {
				entry = rawjson.Value(c.entry)
			}
			mcptest.Equal(t, "error", file.Put(c.name, entry), nil)
			mcptest.Equal(t, c.name+" "+c.entry, string(file.Text()), save(strings.Replace(before, c.old, c.want, 1)))
		}
	}
}

func TestAddingToAnEmptyMultilineFile(t *testing.T) {
	format := pets
	format.Multiline = true
	file := mcptest.Must(format.Parse("p.json", []byte("{\n  \"pets\": [\n  ]\n}")))
	mcptest.Equal(t, "error", file.Put("", []byte(`{"name":"a","age":1}`)), nil)
	file.Insert("owner", []byte(`"me"`))
	mcptest.Equal(t, "text", string(file.Text()), `{
  "owner": "me",
  "pets": [
    {
      "name": "a",
      "age": 1
    }
  ]
}
`)
	mcptest.Equal(t, "error", fmt.Sprint(file.Put("gone", nil)), `p.json no longer has a pet named "gone"`)
}
