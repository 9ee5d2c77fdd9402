package secret

import (
	"slices"
	"testing"

	"mcploupe/internal/base/rawjson"
)

func TestJSON(t *testing.T) {
	for _, c := range []struct {
		name       string
		policy     Policy
		text, want string
		found      []string
	}{
		{"arguments", ToolArguments,
			`{ "password" : "a\"b", "key":"PROJ-1", "n":1.10 }`, `{ "password" : "[masked]", "key":"PROJ-1", "n":1.10 }`,
			[]string{`a\"b`, `a"b`}},
		{"half-typed arguments", ToolArguments, `"api_key": "abc`, `"api_key": "[masked]`, []string{"abc"}},
		{"a missing quote", ToolArguments, `{"a: 1, "token":"abc"}`, `{"a: 1, "token":"[masked]"}`, []string{"abc"}},
		{"a missing comma", ToolArguments, `{"a":"b" "token":"abc" "c":1}`, `{"a":"b" "token":"[masked]" "c":1}`, []string{"abc"}},
		{"a URL as an argument", ToolArguments, `{"db":"postgres://u:pw@h/db"}`, `{"db":"postgres://u:[masked]@h/db"}`, []string{"pw"}},
		{"paging tokens stay", ToolArguments,
			`{"pageToken":"a","next_page_token":"b","NextToken":"c","PAGE_TOKEN":"d","pageAccessToken":"e"}`,
			`{"pageToken":"a","next_page_token":"b","NextToken":"c","PAGE_TOKEN":"[masked]","pageAccessToken":"[masked]"}`,
			[]string{"d", "e"}},
		{"only strings", ToolArguments, `{"token":5,"a":["token","b"]}`, `{"token":5,"a":["token","b"]}`, nil},
		{"the scheme stays", Messages, `{"Authorization":"Bearer abc"}`, `{"Authorization":"Bearer [masked]"}`, []string{"abc"}},
		{"metadata stays", Messages,
			`{"progressToken":"a","token_type":"b","secret":""}`, `{"progressToken":"a","token_type":"b","secret":""}`, nil},
		{"JSON and URLs in strings", Messages,
			`["{\"secret\":\"abc\"}","db://me:def@host"]`, `["{\"secret\":\"[masked]\"}","db://me:[masked]@host"]`,
			[]string{"abc", "def"}},
		{"an escaped name", Messages, `{"\u0074oken":"abc"}`, `{"\u0074oken":"[masked]"}`, []string{"abc"}},
		{"OAuth names only", OAuth,
			`{"ID_Token":"a\/b","token_type":"Bearer"}`, `{"ID_Token":"[masked]","token_type":"Bearer"}`, []string{`a\/b`, "a/b"}},
		{"a response cut short", OAuth, `{"access_token":"abc`, `{"access_token":"[masked]`, []string{"abc"}},
		{"JSON in a page", OAuth,
			`<p a="b>{"client_secret": "abc"}`, `<p a="b>{"client_secret": "[masked]"}`, []string{"abc"}},
		{"a response with an unclosed string", OAuth,
			`{"a":"b, "access_token":"abc"}`, `{"a":"b, "access_token":"[masked]"}`, []string{"abc"}},
	} {
		var masker Masker
		got := string(masker.JSON([]byte(c.text), c.policy))
		if got != c.want || !slices.Equal(masker.Found, c.found) {
			t.Errorf("%s: got %s and found %q, want %s and %q", c.name, got, masker.Found, c.want, c.found)
		}
	}
}

func FuzzMaskedJSONStaysValid(f *testing.F) {
	for _, seed := range []string{`{"token":"a","b":["x://a:b@c"]}`, `{"token":"\`, `"`, `""""`, `{"a":"":"token":"b"}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, policy := range []Policy{ToolArguments, Messages, OAuth} {
			masked := new(Masker).JSON(text, policy)
			if rawjson.Valid(text) && !rawjson.Valid(masked) {
				t.Errorf("%q became %q", text, masked)
			}
		}
	})
}
