package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestTooManyFoldersAreRefused(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("on Windows each folder has a buffer of 64 KiB, which this budget does not allow for")
	}
	top := t.TempDir()
	for i := range maxFolders {
		if err := os.Mkdir(filepath.Join(top, fmt.Sprint(i)), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	mcptest.WithinBudget(t, 32<<20, func() {
		_, err := New(top)
		mcptest.Contains(t, fmt.Sprint(err), "more than 5000 folders")
	})
}
