package variables

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func sample() *Set {
	return &Set{All: []Variable{
		{Name: "id", Value: rawjson.Value(`9007199254740993`)},
		{Name: "text", Value: rawjson.Value(`"a \"{{id}}\""`)},
	}}
}

func TestResolve(t *testing.T) {
	for _, c := range []struct{ typed, sent, with string }{
		{`{"z":"{{id}}","a":1.10}`, `{"z":9007199254740993,"a":1.10}`, `.z = $id`},
		{`{"a b":[0,"{{text}}"]}`, `{"a b":[0,"a \"{{id}}\""]}`, `."a b"[1] = $text`},
		{`{"a":"#{{id}}\n{{other}}"}`, `{"a":"#9007199254740993\n{{other}}"}`, `.a = "#\($id)\n{{other}}"`},
		{`{"{{id}}":"{{other}}","b":"\u007b{id}}"}`, `{"{{id}}":"{{other}}","b":"\u007b{id}}"}`, ``},
	} {
		sent, use, err := sample().Resolve(rawjson.Value(c.typed))
		mcptest.Equal(t, "the error", err, nil)
		mcptest.Equal(t, c.typed, string(sent), c.sent)
		mcptest.Equal(t, c.typed, use.With, c.with)
	}
	sent, use, _ := sample().ResolveAsText(rawjson.Value(`{"a":"{{id}}"}`))
	mcptest.Equal(t, "a prompt's arguments", string(sent), `{"a":"9007199254740993"}`)
	mcptest.Equal(t, "the arguments to save", string(use.Arguments), `{"a":null}`)
	use = use.ForURI("db://rows/{a}", "db://rows/%7B%7Bid%7D%7D")
	mcptest.Equal(t, "a template", use.URI+" "+use.With, `db://rows/{id} .uri = "db://rows/\($id | @uri)"`)
}

func TestCredentialsAreNotShownAndMasksAreNotKept(t *testing.T) {
	var set Set
	known := secret.NewSet([]string{"sesame-open-sesame"})
	mcptest.Equal(t, "the error", set.Put(New("key", ParseValue("sesame-open-sesame"), known)), nil)
	mcptest.Equal(t, "the description", set.Describe("{{key}} {{key}}"), "{{key}} = "+secret.Mask)
	mcptest.Contains(t, set.Put(New("key", rawjson.Quote(secret.Mask), known)).Error(), "in place of a credential")
	mcptest.Contains(t, set.Put(New("1st", ParseValue("1"), known)).Error(), "not a variable name")
}

func TestLimits(t *testing.T) {
	var set Set
	for i := range maxVariables {
		mcptest.Equal(t, "the error", set.Put(Variable{Name: fmt.Sprint("v", i), Value: rawjson.Value("1")}), nil)
	}
	mcptest.Contains(t, set.Put(Variable{Name: "more"}).Error(), "200 variables")
	mcptest.Contains(t, set.Put(Variable{Name: "v0", Value: make([]byte, maxTotalBytes)}).Error(), "32 MiB")

	set.All[0].Value = make([]byte, maxInsertedBytes/2+1)
	_, _, err := set.Resolve(rawjson.Value(`[` + strings.Repeat(`"{{v0}}",`, 2) + `0]`))
	mcptest.Contains(t, err.Error(), "64 MiB")
}
