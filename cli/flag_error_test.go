package cli

import (
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestAFlagOfTheWrongTypeSaysWhatItTakes(t *testing.T) {
	for flag, want := range map[string]string{
		"--max-message=1x":                   `--max-message: "1x" is not a whole number such as 67108864`,
		"--max-message=99999999999999999999": "is out of range",
		"--json=maybe":                       `--json: "maybe" is not true or false`,
	} {
		got := execute(t.Context(), "info", "--demo", flag)
		got.want(t, 2, "")
		mcptest.Contains(t, got.stderr, want)
	}
}
