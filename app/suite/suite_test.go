package suite

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/core/client"
	"mcploupe/internal/base/jq"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/about"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func TestCheckSaysWhatWasExpectedAndWhatCame(t *testing.T) {
	long := strings.Repeat("é", 500)
	result := rawjson.Value(`{"text":"four","n":9007199254740993,"price":1.10,"list":[1,2],"long":"` + long + `x"}`)
	for assertion, want := range map[string]string{
		`.n == 9007199254740993`:               "",
		`.list[] > 0`:                          "",
		`.n == 9007199254740992`:               `9007199254740992 / 9007199254740993`,
		`.price > 2`:                           `more than 2 / 1.10`,
		`.list[] == 1`:                         `1 / 2`,
		`.list | length >= 3`:                  `at least 3 / 2`,
		`.list | all(. < 2)`:                   `less than 2 / 2`,
		`.list | any(. == 3)`:                  `an element for which . == 3 / [1,2]`,
		`.text | contains("x")`:                `something that contains "x" / "four"`,
		`.nope | test("^a"; "i")`:              `text that matches "^a" / null`,
		`.text | IN("a", "b")`:                 `one of ["a","b"] / "four"`,
		`.n > 1 and (.text == "a") and .price`: `"a" (in (.text == "a")) / "four"`,
		`.text == "a" or .text == "b"`:         `"a" or "b" / "four"`,
		`.list[] | select(. > 5)`:              `true / no value`,
		`.nope[]? == 1`:                        `1 / no value`,
		`.nope`:                                `true / null`,
		`.n as $n | $n == 1`:                   `true / false`,
		`.text + 1 == 2`:                       `true / an expression that failed: cannot add: string ("four") and number (1)`,
		`until(false; .) == 1`:                 `true / an expression that ran for longer than 1s`,
		`"é" == ==`:                            `an expression in jq / one that is not valid jq: unexpected token "==" at character 8`,
		` `:                                    `an expression in jq / one that is empty`,
		`.long == "` + long + `y"`:             `…` + long[:50] + `y" / …` + long[:50] + `x"`,
	} {
		got := ""
		if failure := checkAlone(t.Context(), assertion, result); failure != nil {
			got = failure.Expected + " / " + failure.Got
		}
		mcptest.Equal(t, assertion, got, want)
	}
}

func TestSuggestionsPass(t *testing.T) {
	for result, first := range map[string]string{
		`{"content":[{"type":"text","text":"a\\(b)\n"}]}`:                            `.content[0].text == "a\\(b)\n"`,
		`{"content":[],"structuredContent":{"a b":{"end":-1.10e2},"c":[],"d":null}}`: `.structuredContent."a b".end == -1.10e2`,
		`{"content":[{"text":"{\"n\": 9007199254740993}"}]}`:                         `.content[0].text | fromjson | .n == 9007199254740993`,
		`{"contents":[{"text":"` + strings.Repeat("世", 99) + `"}]}`:                  `.contents[0].text | startswith("` + strings.Repeat("世", 13) + `")`,
		`{"error":{"code":-32602,"message":"no"}}`:                                   `.error.code == -32602`,
		`{"tools":[],"tools":[1]}`:                                                   `.tools | length == 1`,
	} {
		suggestions := Suggest(rawjson.Value(result))
		mcptest.Equal(t, result, suggestions[0], first)
		for _, assertion := range suggestions {
			mcptest.Equal(t, assertion, checkAlone(t.Context(), assertion, rawjson.Value(result)), nil)
		}
	}
}

func TestVersion1SampleReadsTheSameHoweverItIsSaved(t *testing.T) {
	clean := mcptest.Must(Load("testdata/version1.json"))
	mcptest.Equal(t, "first", clean.Calls[0].Subject()+string(clean.Calls[0].Arguments), `tools/call add{"a":1,"b":2}`)
	text := "\uFEFF// mine\r\n" + strings.NewReplacer("\n", "\r\n", `"tool"`, `/* why */ "Tool"`, `2}`, `2,}`).Replace(string(mcptest.Must(os.ReadFile(clean.Path))))
	path := filepath.Join(t.TempDir(), "c.json")
	mcptest.WriteFile(t, path, text+"// end")
	mcptest.Equal(t, "calls", fmt.Sprint(mcptest.Must(Load(path)).Calls), fmt.Sprint(clean.Calls))
}

func TestMistakesNameTheCallAndThePlace(t *testing.T) {
	for members, want := range map[string]string{
		`"tool":"t","expects":[]`:           `line 2, column 24: the call "c" has the unknown key "expects"`,
		`"tool":"t","expect":[".",".a =="]`: `line 2, column 38: in the call "c", assertion 2 is not valid jq`,
		`"tool":"t","expect":".a"`:          `write [".a"]`,
		`"tool":"t","prompt":"p"`:           `there are 2`,
		`"tool":"t","params":{}`:            `"params" goes with "method"`,
		`"tool":"t","arguments":[]`:         `"arguments" must be a JSON object`,
		`"tool":"t","fails":"yes"`:          `"fails" cannot be a string`,
		`"tool":"t"},{"name":"c"`:           `two calls are named "c"`,
	} {
		_, _, err := parse("f.json", []byte("{\"calls\":[\n{\"name\":\"c\","+members+"}]}"))
		mcptest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestVersionsAndEmptyFiles(t *testing.T) {
	for text, want := range map[string]string{
		`{"version":1.0,"calls":[]}`: "<nil>", `{"Version":"1","calls":[]}`: "<nil>", `{"steps":[],"version":2}`: "has version 2", "\uFEFF\r\n": "f.json is empty",
	} {
		_, _, err := parse("f.json", []byte(text))
		mcptest.Contains(t, fmt.Sprint(err), want)
	}
}

func TestPutMakesAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "c.json")
	mcptest.Equal(t, "adding", Put(path, rawjson.Value(`{"url": "a"}`), "", &Call{Name: "a", Tool: "t", Arguments: rawjson.Value("{\n\"n\": 1.10}"), Expect: []string{".a < 1"}}), nil)
	mcptest.Equal(t, "adding", Put(path, rawjson.Value(`{"url":"b"}`), "", &Call{Name: "b", Method: "ping"}), nil)
	mcptest.Equal(t, "file", string(mcptest.Must(os.ReadFile(path))), `{
  "version": 1,
  "server": {"url":"a"},
  "calls": [
    {
      "name": "a",
      "tool": "t",
      "arguments": {"n":1.10},
      "expect": [".a < 1"]
    },
    {
      "name": "b",
      "method": "ping"
    }
  ]
}
`)
}

func TestPutKeepsWhatWasWritten(t *testing.T) {
	saved := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	path := filepath.Join(t.TempDir(), "c.json")
	mcptest.WriteFile(t, path, saved(`{"calls": [
	{"name": "a", "Tool": "t", "arguments": {"N": 1 /* one */, "n": 2}, "expect": [
		".x",
		".y" // why
	]}, // of a
	{"name": "b", "method": "ping"}
]}`))
	mcptest.Equal(t, "replacing", Put(path, nil, "a", &Call{Name: "z", Tool: "u", Arguments: rawjson.Value(`{"N":1,"n":3}`), Expect: []string{".x", ".y", ".z"}}), nil)
	mcptest.Equal(t, "removing", Put(path, nil, "b", nil), nil)
	want := saved(`{"calls": [
	{"name": "z", "Tool": "u", "arguments": {"N": 1 /* one */, "n": 3}, "expect": [
		".x",
		".y", // why
		".z"
	]} // of a
]}
`)
	mcptest.Contains(t, fmt.Sprint(Put(path, nil, "", &Call{Name: "z", Tool: "t"})), `already has a call named "z"`)
	mcptest.Contains(t, fmt.Sprint(Put(path, nil, "", &Call{Name: "y", Tool: "t", Expect: []string{"("}})), "not valid jq")
	mcptest.Contains(t, fmt.Sprint(Put(path, nil, "b", nil)), `no longer has a call named "b"`)
	mcptest.Equal(t, "file", string(mcptest.Must(os.ReadFile(path))), want)

	mcptest.WriteFile(t, path, `{"calls": [`)
	mcptest.Contains(t, fmt.Sprint(Put(path, nil, "", &Call{Name: "y", Tool: "t"})), "line 1")
	mcptest.Equal(t, "broken file", string(mcptest.Must(os.ReadFile(path))), `{"calls": [`)
}

func TestRun(t *testing.T) {
	server := mcptest.Must(client.New(about.Client(), mcptest.Stdio(mcptest.Behaviour{})))
	defer server.Close()
	mcptest.Equal(t, "connecting", server.Connect(t.Context()), nil)
	leak := Call{Tool: "echo", Arguments: rawjson.Value(`{"m":"` + strings.Repeat("x", maxShown-20) + `sesame-open-sesame-open"}`), Expect: []string{`.content[0].text == ""`}}
	for _, c := range []struct {
		call Call
		want string
	}{
		{Call{Resource: "test://note", Expect: []string{`.contents[0].text == "test://note"`}}, "[]"},
		{Call{Tool: "fail", Fails: true, Expect: []string{".isError"}}, "[]"},
		{Call{Tool: "nothing", Fails: true, Expect: []string{".error.data.limit == 2"}}, "[.error.data.limit == 2: expected 2, got 1.10]"},
		{Call{Tool: "fail"}, "expected success, got isError: no such customer"},
		{Call{Method: "tools/call", Params: rawjson.Value(`{"name":"fail"}`)}, "got isError"},
		{Call{Tool: "nothing"}, "expected a result, got an error: The server refused"},
		{Call{Method: "ping", Fails: true}, "got success: {}"},
		{leak, "x[masked]"},
		{Call{Tool: "exit", Fails: true}, "got another error"},
	} {
		failures := Scope{}.Run(t.Context(), server, c.call).MaskedFailures(t.Context(), secret.NewSet([]string{"sesame-open-sesame-open"}))
		mcptest.Contains(t, fmt.Sprint(failures), c.want)
	}
}

func TestRunAgainstTheReferenceServer(t *testing.T) {
	server := mcptest.Must(client.New(about.Client(), mcptest.NPM(t, "mcp-server-everything")))
	defer server.Close()
	mcptest.Equal(t, "connecting", server.Connect(t.Context()), nil)
	for _, call := range []Call{
		{Tool: "get-structured-content", Arguments: rawjson.Value(`{"location":"Chicago"}`)},
		{Prompt: "args-prompt", Arguments: rawjson.Value(`{"city":"Oslo"}`)},
		{Resource: "demo://resource/static/document/architecture.md"},
	} {
		call.Expect = Suggest(Scope{}.Run(t.Context(), server, call).Result)
		if len(call.Expect) < 2 {
			t.Errorf("%s has the suggestions %q", call.Subject(), call.Expect)
		}
		mcptest.Equal(t, call.Subject(), fmt.Sprint(Scope{}.Run(t.Context(), server, call).Failures), "[]")
	}
}

// checkAlone checks an assertion that has no variables.
func checkAlone(ctx context.Context, assertion string, result rawjson.Value) *Failure {
	return Scope{Typing: true}.check(ctx, assertion, jq.Decode(string(result)))
}
