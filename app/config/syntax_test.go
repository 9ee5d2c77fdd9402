package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"mcploupe/internal/dev/mcptest"
)

func TestSamplesReadTheSameHoweverTheyAreSaved(t *testing.T) {
	for name, comment := range map[string]string{"goose-config.yaml": "#", "codex-env.toml": "#", "opencode.json": "//"} {
		text := string(mcptest.Must(os.ReadFile("testdata/" + name)))
		want := summary(Load("testdata/" + name))
		mcptest.Contains(t, want, "https://")
		for kind, variant := range map[string]string{
			"BOM and CRLF":     "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
			"UTF-16":           mcptest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
			"comments":         comment + " it's mine: [\n\n" + strings.ReplaceAll(text, "\n", " "+comment+" note\n"),
			"trailing spaces":  strings.ReplaceAll(text, "\n", "  \n\n"),
			"code fence":       "```text\n" + text + "```\n",
			"no final newline": strings.TrimSpace(text),
		} {
			for _, savedAs := range []string{name, "config.txt", "other.json", "other.yaml", "other.toml"} {
				mcptest.Equal(t, name+", "+kind+", as "+savedAs, summary(loadText(t, savedAs, variant)), want)
			}
		}
	}
}

func TestErrorsOfYAMLNameTheCause(t *testing.T) {
	mcptest.Contains(t, summary(loadText(t, "a.yaml", "a:\n\tb: c\n")), "line 2", "indent with spaces")
	mcptest.Contains(t, summary(loadText(t, "a.yaml", "a:\u00A0b\nc: d\n")), "line 1 has a no-break space")
}

// doubling returns YAML in which each line uses the one before it twice.
func doubling(first, format string) string {
	text := "a0: &a0 " + first + "\n"
	for i := range 60 {
		text += fmt.Sprintf("a%d: &a%[1]d ", i+1) + fmt.Sprintf(format, i) + "\n"
	}
	return text
}

func TestLargeEnvFileIsRefused(t *testing.T) {
	entry := loadText(t, "a.json", `{"command": "x", "envFile": "large.env"}`).Entry("")
	large := mcptest.WriteFile(t, filepath.Join(entry.Target.Origin.Folder, "large.env"), "")
	if err := os.Truncate(large, 64<<20+1); err != nil {
		t.Fatal(err)
	}
	var err error
	mcptest.WithinBudget(t, 400<<20, func() { _, err = entry.Target.Resolve(nil) })
	mcptest.Contains(t, fmt.Sprint(err), "larger than the limit of 64 MiB")
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string { return "a: " + strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	long := strings.Repeat("x", 1<<16)
	const tooDeep, tooMany = "deeper than the limit of 1000 levels", "more values than the limit of 2000000"
	mcptest.Equal(t, "at the limit", summary(loadText(t, "a.yaml", nested(999))), "")
	for name, c := range map[string]struct{ text, want string }{
		"nesting":          {nested(1000), tooDeep},
		"more nesting":     {nested(100_000), tooDeep},
		"indented nesting": {"a:\n" + strings.Repeat("- ", 100_000), tooDeep},
		"alias of itself":  {"a: &a [*a]", tooDeep},
		"merge of itself":  {"a: &a {<<: *a}", tooDeep},
		"values":           {"a: {it's" + strings.Repeat(",a", 1_000_000) + "}", tooMany},
		"aliased values":   {doubling("[]", "[*a%d, *a%[1]d]"), tooMany},
		"merged values":    {doubling("{}", "{<<: [*a%d, *a%[1]d]}"), tooMany},
		"aliased text":     {doubling(long, "[*a%d, *a%[1]d]"), "larger than the limit of 64 MiB"},
		"servers":          {`{"servers": [` + strings.Repeat("1,", 50_000) + `1]}`, "more servers than the limit of 10000"},
		"registry variables": {
			`{"name": "a", "remotes": [{"url": "` + strings.Repeat("{v}", 10_000) + `", "variables": {"v": {"value": "` + long + `"}}}]}`,
			"more than the limit of 1 MiB",
		},
		"goose variables": {
			"extensions: {a: {uri: " + strings.Repeat("$V", 10_000) + ", envs: {V: " + long + "}}}",
			"more than the limit of 1 MiB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var file File
			mcptest.WithinBudget(t, 400<<20, func() { file = loadText(t, "config", c.text) })
			mcptest.Contains(t, fmt.Sprint(file.Entry("").Err), c.want)
		})
	}
}
