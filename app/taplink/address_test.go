//go:build unix

package taplink

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

func TestTheSocketsPathFitsOnMacOS(t *testing.T) {
	home := filepath.Join(t.TempDir(), "Application Support", strings.Repeat("x", maxSocketPath))
	if err := os.MkdirAll(home, 0o700); err != nil {
		t.Fatal(err)
	}
	const usual = "/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/"
	t.Setenv("TMPDIR", usual)
	mcptest.Equal(t, "the folder on macOS", socketParent(), usual)

	t.Setenv("TMPDIR", home)
	host := mcptest.Must(Register(home, Info{Name: "mine"}, new(dispatch.Table)))
	defer host.Close()
	mcptest.Equal(t, "the path fits", len(Running(home)[0].Socket) <= maxSocketPath, true)
}
