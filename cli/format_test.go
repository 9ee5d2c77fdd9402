package cli

import (
	"path/filepath"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestJQAndFormat(t *testing.T) {
	const rows = `{"rows":[{"z":9007199254740993,"a":"=1+1"},{"z":-1.10,"b":"x\u001b[2J\ny"}]}`
	for name, test := range map[string]struct {
		args []string
		want string
	}{
		"numbers":      {[]string{"typed", "--jq", ".structuredContent.rows[].z"}, "9007199254740993\n-1.10\n"},
		"a string":     {[]string{"typed", "--jq", ".structuredContent.rows[0].a"}, "=1+1\n"},
		"as JSON":      {[]string{"typed", "--json", "--jq", ".structuredContent.rows[0].a"}, "\"=1+1\"\n"},
		"jq, then CSV": {[]string{"echo", "--jq", ".content[0].text | fromjson | .rows[:1]", "--format", "csv"}, "z,a\n9007199254740993,'=1+1\n"},
		"a table":      {[]string{"echo", "--format", "table"}, "z                 a     b\n9007199254740993  =1+1\n-1.10                   x␛[2J y\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			against(t, mcptest.Behaviour{}, append([]string{"call", "--args", rows}, test.args...)...).want(t, 0, test.want)
		})
	}
}

func TestEveryCommandThatPrintsAResultTakesJQ(t *testing.T) {
	for _, args := range [][]string{{"list", "tools"}, {"send", "tools/list"}} {
		execute(t.Context(), append(args, "--demo", "--jq", `.tools[] | select(.name == "echo") | {name}`, "--format", "csv")...).
			want(t, 0, "name\necho\n")
	}
	for kind, command := range map[string]string{"resources": "read", "prompts": "prompt"} {
		const first = `first(.[][] | select(any(.arguments[]?; .required) | not)) // .[][0] | .uri // .name`
		listed := execute(t.Context(), "list", kind, "--demo", "--jq", first)
		name := listed.stdout[:len(listed.stdout)-1]
		args := []string{command, name, "--demo", "--jq", ".contents // .messages | type"}
		if command == "prompt" {
			args = append(args, "--arg", "name=Ada")
		}
		execute(t.Context(), args...).want(t, 0, "array\n")
	}
}

func TestBadJQAndFormatAreRefusedBeforeAServerStarts(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "no-server") // starting it would give status 4
	for flag, value := range map[string]string{"--jq": ".a |", "--format": "xml"} {
		refused := execute(t.Context(), "call", "echo", flag, value, "--", missing)
		refused.want(t, 2, "")
		mcptest.Contains(t, refused.stderr, "error: "+flag)
	}
}

func TestFormatWithoutRows(t *testing.T) {
	against(t, mcptest.Behaviour{}, "call", "fail", "--format", "csv").want(t, 5, "")
	against(t, mcptest.Behaviour{}, "call", "typed", "--args", `{"rows":[]}`, "--format", "csv").want(t, 0, "")
	none := against(t, mcptest.Behaviour{}, "call", "echo", "--format", "csv")
	none.want(t, 2, "")
	mcptest.Contains(t, none.stderr, "no array of objects")
}
