package form

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/internal/base/rawjson"
)

// enter does what a user would to give the field at a path some text.
func enter(t *testing.T, form *Form, path, text string) {
	t.Helper()
	field := form.Root
	for name := range jsontext.Pointer(path).Tokens() {
		field.Open()
		if at := slices.IndexFunc(field.Children, func(child *Field) bool { return child.Name == name }); at >= 0 {
			field = field.Children[at]
		} else if field.Kind == Array || field.Kind == Map {
			field = field.Add()
			field.Rename(name)
		} else {
			t.Fatalf("there is no field %s", path)
		}
	}
	if field.Kind == OneOf || field.Kind == ManyOf {
		field.Pick(slices.IndexFunc(field.Choices, func(choice Choice) bool { return choice.Label == text }))
	} else {
		field.SetText(text)
	}
}

func wantValue(t *testing.T, form *Form, want string) {
	t.Helper()
	if got, err := form.Value(); string(got) != want || err != nil {
		t.Errorf("value = %s, %v; want %s", got, err, want)
	}
}

func TestCases(t *testing.T) {
	text, err := os.ReadFile("testdata/forms.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, raw := range rawjson.Elements(text) {
		c := rawjson.Members(raw)
		t.Run(c.Text("case"), func(t *testing.T) {
			form := New(c.Get("schema"))
			for _, typed := range rawjson.Members(c.Get("typed")) {
				enter(t, form, typed.Name, rawjson.Text(typed.Value))
			}
			wantValue(t, form, c.Text("sent"))
			if problems := form.Problems(); problems != nil {
				t.Errorf("problems: %+v", problems)
			}
		})
	}
}

const order = `{"required":["q"],"properties":{"q":{"type":"string"},"n":{"type":"integer","maximum":100,"default":5},
	"any":{},"colors":{"type":"array","items":{"enum":["red","green"]}}}}`

func TestOmittedEmptyAndNullDiffer(t *testing.T) {
	form := New([]byte(order))
	q := form.Root.Children[0]
	q.SetText("a")
	q.SetText("")
	wantValue(t, form, `{}`)
	q.Set(q.Empty())
	wantValue(t, form, `{"q":""}`)
	q.Set([]byte("null"))
	wantValue(t, form, `{"q":null}`)
	q.Set(nil)
	form.FillDefaults()
	wantValue(t, form, `{"n":5}`)
}

func TestInvalidValuesAreFlaggedAndStillSent(t *testing.T) {
	form := New([]byte(order))
	for typed, says := range map[string]string{"250": "Above the maximum of 100.", "1.": "Expected integer, got string.", "-": "Expected integer, got string."} {
		enter(t, form, "/n", typed)
		problems := form.Problems()
		if len(problems) != 2 || problems[0].Message != says || problems[0].Field.Text() != typed || !problems[1].Missing {
			t.Errorf("%s: problems = %+v", typed, problems)
		}
	}
	enter(t, form, "/any", `{"a":`)
	if _, err := form.Value(); err == nil || !strings.Contains(err.Error(), "/any") {
		t.Errorf("error = %v", err)
	}
}

func TestFormAndJSONStayInStep(t *testing.T) {
	form := New([]byte(order))
	const typed = "{\"extra\":1.10, // why not\n\"colors\":[\"green\",\"red\"],\"q\":7,}"
	form.SetJSON(typed)
	wantValue(t, form, `{"extra":1.10,"colors":["green","red"],"q":7}`)
	form.SetJSON(typed[:12])
	if _, err := form.Value(); err == nil || form.JSON() != typed[:12] {
		t.Error("half-written JSON was not kept as it is")
	}
	enter(t, form, "/colors", "green")
	wantValue(t, form, `{"q":7,"colors":["red"],"extra":1.10}`)
}

func TestReferencesThatLoopEnd(t *testing.T) {
	form := New([]byte(`{"properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":{"anyOf":[{"$ref":"#/$defs/a"},{"allOf":[{"$ref":"#/$defs/a"},{"$ref":"#/$defs/a"}]}]}}}`))
	enter(t, form, "/a", "1")
	wantValue(t, form, `{"a":1}`)
}

func TestArgument(t *testing.T) {
	const defs = `,"$defs":{"n":{"type":"integer"}}}`
	for _, c := range []struct{ schema, text, want string }{
		{`{"type":"string"}`, "01234", `"01234"`},
		{`{"type":["string","null"]}`, "true", `"true"`},
		{`{"anyOf":[{"$ref":"#/$defs/n"},{"type":"null"}]}`, "9007199254740993", `9007199254740993`},
		{`{"type":["number","null"]}`, "null", `null`},
		{`{"type":"boolean"}`, "True", `true`},
		{`{"enum":[1,2]}`, "2", `2`},
		{`{"type":["string","integer"]}`, "x1", `"x1"`},
		{`{"type":"array","items":{"type":"string"}}`, "7", `["7"]`},
		{`{"type":"object"}`, `{"a": 1,}`, `{"a":1}`},
		{`{}`, "http://x", `"http://x"`},
		{`{"type":"integer"}`, "abc", ``},
	} {
		got, err := New([]byte(`{"properties":{"a":`+c.schema+`}`+defs)).Argument("a", c.text, nil)
		if string(got) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s with %s: got %s, %v", c.schema, c.text, got, err)
		}
	}
}
