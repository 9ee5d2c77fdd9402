package cli

import (
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestAPathInAnErrorKeepsItsBackslashes(t *testing.T) {
	mcptest.Contains(t, execute(t.Context(), "info", `C:\srv\a.exe`).stderr, `"C:\srv\a.exe" is not a URL`)
}
