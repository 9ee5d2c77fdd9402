package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestOnlyChangedCodeCounts(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"src", "node_modules"} {
		if err := os.Mkdir(filepath.Join(folder, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	watcher, changes := mcptest.Must(New(folder)), make(chan string, 10)
	go watcher.Run(t.Context(), func(name string) { changes <- name })

	// The first name in order is reported, so any that counted wrongly would be.
	write := func(names ...string) string {
		for _, name := range names {
			mcptest.WriteFile(t, filepath.Join(folder, name), "same")
		}
		return <-changes
	}
	mcptest.Equal(t, "the change", write("a.json", "a.log", ".a.py.swp", "node_modules/a.js", "src/b.py"), "b.py")
	mcptest.Equal(t, "the change", write("src/b.py", "z.ts"), "z.ts")
}

func TestMissingFolderIsNamed(t *testing.T) {
	_, err := New(filepath.Join(t.TempDir(), "gone"))
	mcptest.Contains(t, fmt.Sprint(err), "gone is not a folder")
}
