package calls_test

import (
	"os"
	"strings"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/calls"
	"mcploupe/app/request"
	"mcploupe/app/runs"
	"mcploupe/app/suite"
	"mcploupe/app/variables"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestOriginOfAKeptValue(t *testing.T) {
	origin := func(result, value, path string) string {
		run := &runs.Run{Result: request.ParseReply([]byte(result)).Prepare(secret.NewSet(nil))}
		return calls.OriginIn(run, rawjson.Value(value), path).Expression
	}
	const result = `{"content":[{"text":"Made order A17."},{"text":"[{\"n\":7,\"k\":8}]"}],"structuredContent":{"n":7,"a b":7}}`
	mcptest.Equal(t, "structured", origin(result, `7`, `.["a b"]`), `.structuredContent."a b"`)
	mcptest.Equal(t, "in JSON text", origin(result, `8`, `.[0].k`), `.content[1].text | fromjson | .[0].k`)
	mcptest.Equal(t, "in text", origin(result, `"A17"`, ""), `.content[0].text | capture("Made order (?<value>.+?)\\.").value`)
	mcptest.Equal(t, "absent", origin(result, `9`, ""), "")
	mcptest.Equal(t, "too deep", origin(strings.Repeat(`{"a":`, 33)+"9"+strings.Repeat("}", 33), `9`, ""), "")
	mcptest.Equal(t, "too large", origin(`{"a":9,"b":"`+strings.Repeat("x", runs.LargeResult)+`"}`, `9`, ""), "")
}

func TestACredentialInAVariableStaysOutOfTheHistoryAndTheSavedCall(t *testing.T) {
	const credential = "sesame-open-sesame"
	f := apptest.New(t, mcptest.NewUIThread())
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{}))
	runner := runs.NewRunner(f.UI, conn)
	list := calls.New(f.UI, conn.Settings, runner)
	ofAnotherServer := variables.New("key", rawjson.Quote(credential), secret.NewSet([]string{credential}))
	mcptest.Equal(t, "the error", runner.Variables.Put(ofAnotherServer), nil)

	custom := runs.NewCustom(runner)
	custom.Send("tools/call", `{"name":"echo","arguments":{"message":"{{key}}"}}`)
	f.Until("the result", func() bool { return custom.Runs.Shown.Result != nil })
	mcptest.Equal(t, "the error", list.Save(list.File(), "", new(list.FromRun(custom.Runs.Shown))), nil)
	f.Until("the disk", f.Store.Idle)
	mcptest.Contains(t, string(mcptest.Must(os.ReadFile(list.File()))), ".arguments.message = $key")
	mcptest.Contains(t, list.Command(), "--var key=VALUE")
	for _, folder := range []string{"calls", "workspace"} {
		mcptest.NoSecretsUnder(t, conn.Settings.Home().Join(folder), []string{credential})
	}
}

func TestDraftReadsEditedTexts(t *testing.T) {
	draft := calls.DraftOf(suite.Call{Name: "a", Tool: "t", Arguments: []byte(`{"n":1.10}`), Expect: []string{"# why\ntrue"}})
	draft.Input = strings.Replace(draft.Input, `"n"`, `"m"`, 1)
	draft.Bind = "$z = .a == 1\nb = .b"
	const want = `{"name":"a","tool":"t","arguments":{"m":1.10},"bind":{"b":".b","z":".a == 1"},"expect":["# why\ntrue"]}`
	mcptest.Equal(t, "the call", string(rawjson.MustEncode(mcptest.Must(draft.Call()))), want)

	draft.Bind = ".b"
	_, err := draft.Call()
	mcptest.Contains(t, err.Error(), "has no name")
}
