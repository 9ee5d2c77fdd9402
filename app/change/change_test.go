package change

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

// summarize gives the summary of one entry's change, with a ! if it is breaking.
func summarize(kind Kind, before, after string) string {
	changes := Catalogs([]Entry{{kind, "k", rawjson.Value(before)}}, []Entry{{kind, "k", rawjson.Value(after)}})
	if len(changes) == 0 {
		return ""
	} else if changes[0].Breaking() {
		return "! " + changes[0].Summary()
	}
	return changes[0].Summary()
}

func TestNarrowingBreaksAnInputAndWideningAnOutput(t *testing.T) {
	const cat, dog = `{"type":"object","properties":{"is":{"const":"cat"}}}`, `{"type":"object","properties":{"is":{"const":"dog"}}}`
	for _, c := range []struct{ wide, narrow, want string }{
		{`{"type":"number"}`, `{"type":"integer"}`, "a is now integer (was number)"},
		{`true`, `{"type":"string"}`, "a is now string (was any type)"},
		{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `{"type":"string"}`, "a is now string (was string or null)"},
		{`{"enum":["x","y"]}`, `{"oneOf":[{"const":"x"}]}`, `a can no longer be "y"`},
		{`{"type":"string"}`, `{"type":"string","enum":["x"]}`, "a can no longer be an arbitrary string"},
		{`{"maximum":9007199254740993}`, `{"maximum":9007199254740992}`, "a has a different maximum: 9007199254740992 (was 9007199254740993)"},
		{`{"minimum":0}`, `{"exclusiveMinimum":0}`, "a has a different minimum: 0, exclusive (was 0)"},
		{`{"allOf":[{"maxLength":9},{"maxLength":5}]}`, `{"allOf":[{"maxLength":9},{"maxLength":4}]}`, "a has a different maxLength: 4 (was 5)"},
		{`{}`, `{"pattern":"^a"}`, `a has a different pattern: "^a" (was none)`},
		{`{"items":{"properties":{"b":{}}}}`, `{"items":{"properties":{"b":{}},"required":["b"]}}`, "a[].b is now required"},
		{`{"additionalProperties":{}}`, `{"additionalProperties":{"minItems":1}}`, "a.* has a different minItems: 1 (was none)"},
		{`{"oneOf":[` + cat + `,` + dog + `]}`, `{"oneOf":[` + dog + `]}`, "a lost one of its alternatives"},
	} {
		for member, narrowingBreaks := range map[string]bool{"inputSchema": true, "outputSchema": false} {
			tool := func(schema string) string {
				return `{"` + member + `":{"$ref":"#/$defs/a~1b","$defs":{"a/b":{"properties":{"a":` + schema + `,"self":{"$ref":"#"}}}}}}`
			}
			narrowed, widened := summarize(Tool, tool(c.wide), tool(c.narrow)), summarize(Tool, tool(c.narrow), tool(c.wide))
			if !strings.HasSuffix(narrowed, c.want) || strings.HasPrefix(narrowed, "!") != narrowingBreaks || strings.HasPrefix(widened, "!") == narrowingBreaks {
				t.Errorf("%s %s: narrowed %q, widened %q", member, c.narrow, narrowed, widened)
			}
		}
	}
}

func TestDetails(t *testing.T) {
	for _, c := range []struct {
		kind                Kind
		before, after, want string
	}{
		{Tool, `{"a":1.0,"inputSchema":{"required":["x","y"]}}`, `{ "inputSchema": {"required":["y","\u0078"]}, "a": 1 }`, ""},
		{Tool, `{"description":"a","inputSchema":{"properties":{"x":{}}}}`, `{"description":"b","inputSchema":{"properties":{"y":{}}}}`, "! the argument x was removed; the description changed; the argument y is new"},
		{Tool, `{"inputSchema":{"type":["string","null"]}}`, `{"inputSchema":{"anyOf":[{"type":"null"},{"type":"string"}]}}`, "the input schema changed"},
		{Tool, `{"inputSchema":{"$ref":"#"}}`, `{"inputSchema":{"$ref":"#","additionalProperties":false}}`, "! the input no longer allows other keys"},
		{Tool, `{"outputSchema":{"properties":{"x":{}}}}`, `{"outputSchema":{}}`, "! the result's field x was removed"},
		{Tool, `{"outputSchema":{}}`, `{"outputSchema":{"properties":{"x":{}},"required":["x"]}}`, "the result's field x is new and required"},
		{Tool, `{"outputSchema":{}}`, `{}`, "! the output schema was removed"},
		{Prompt, `{}`, `{"arguments":[{"name":"x","required":true}]}`, "! the argument x is new and required"},
		{Prompt, `{"arguments":[{"name":"x","required":true}]}`, `{"arguments":[{"name":"x"}]}`, "the argument x is no longer required"},
		{Resource, `{"mimeType":"a"}`, `{"mimeType":"b"}`, "the MIME type changed"},
		{Tool, `{`, `[]`, "changed"},
	} {
		mcptest.Equal(t, c.after, summarize(c.kind, c.before, c.after), c.want)
	}
}

func TestEntriesAreMatchedByKindAndKey(t *testing.T) {
	var got []string
	for _, change := range Catalogs([]Entry{{Kind: Tool, Key: "a"}, {Kind: Tool, Key: "b"}}, []Entry{{Kind: Tool, Key: "b"}, {Kind: Prompt, Key: "a"}, {Kind: Prompt, Key: "a"}}) {
		got = append(got, fmt.Sprintf("%s %s %s %v", change.Kind, change.Key, change.Summary(), change.Breaking()))
	}
	mcptest.Equal(t, "changes", strings.Join(got, ", "), "tool a removed true, prompt a added false")
}

func TestReferencesThatMultiplyAreGivenUp(t *testing.T) {
	tool := func(last string) string {
		var defs strings.Builder
		for i := range 60 {
			fmt.Fprintf(&defs, `"%d":{"anyOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]},`, i, i+1)
		}
		return `{"inputSchema":{"$ref":"#/$defs/0","$defs":{` + defs.String() + `"60":` + last + `}}}`
	}
	mcptest.Contains(t, summarize(Tool, tool(`true`), tool(`{}`)), "too many references")
}

func BenchmarkCatalogs(b *testing.B) {
	for _, size := range []int{1000, 10000} {
		var before, after []Entry
		for i := range size {
			const tool = `{"description":"Finds things.","inputSchema":{"type":"object","properties":{"query":{"type":"string"},"limit":{"maximum":%d}}}}`
			before, after = append(before, Entry{Tool, fmt.Sprint(i), fmt.Appendf(nil, tool, 9)}), append(after, Entry{Tool, fmt.Sprint(i), fmt.Appendf(nil, tool, 8)})
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				Catalogs(before, after)
			}
		})
	}
}
