package secret

import (
	"slices"
	"testing"
)

func TestWords(t *testing.T) {
	for _, c := range []struct{ words, want []string }{
		{[]string{"--token", "abc", "--max-tokens", "5", "--tokenizer", "x"}, []string{"--token", Mask, "--max-tokens", "5", "--tokenizer", "x"}},
		{[]string{"--api-key=abc", "OPENAI_KEY=abc", "MONKEY=1", "PATH=/bin"}, []string{"--api-key=" + Mask, "OPENAI_KEY=" + Mask, "MONKEY=1", "PATH=/bin"}},
		{[]string{"--header", "Authorization: Bearer abc"}, []string{"--header", "Authorization: Bearer " + Mask}},
		{[]string{"DB=postgres://me:p@ss@db/x", "https://h/mcp?a=1&access_token=abc#x"}, []string{"DB=postgres://me:" + Mask + "@db/x", "https://h/mcp?a=1&access_token=" + Mask + "#x"}},
		{[]string{"@scope/server@1.2", "https://h/@scope"}, []string{"@scope/server@1.2", "https://h/@scope"}},
	} {
		if got := new(Masker).Words(c.words); !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestSetMasksWhatAServerRepeats(t *testing.T) {
	var masker Masker
	masker.Words([]string{`A_SECRET=open"sesame`, "B_TOKEN=1"})
	if got := NewSet(masker.Found).Text(`open"sesame {"a":"open\"sesame","b":1}`); got != `[masked] {"a":"[masked]","b":1}` {
		t.Errorf("got %s", got)
	}
}
