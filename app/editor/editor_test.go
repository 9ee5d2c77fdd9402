package editor

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"mcploupe/internal/base/human"
	"mcploupe/internal/dev/mcptest"
)

func TestAPathStaysOneArgument(t *testing.T) {
	name := "my {line} $(x); a:b.py"
	if runtime.GOOS == "windows" {
		name = "my {line} $(x); a.py" // the drive has the colon
	}
	file := mcptest.WriteFile(t, filepath.Join(t.TempDir(), name), "")
	editor := human.CommandLine(mcptest.Must(os.Executable()))
	command := mcptest.Must(Command(editor+" '--go to' {file}:{line}", file+":12"))
	mcptest.Equal(t, "the arguments", fmt.Sprintf("%q", command.Args[1:]), fmt.Sprintf("%q", []string{"--go to", file + ":12"}))
	mcptest.Equal(t, "the short name", ShortName(`C:\app/src/server.py:12`), "server.py:12")
}

func TestBadSourcesAndCommandsAreRefused(t *testing.T) {
	folder := t.TempDir()
	source := mcptest.WriteFile(t, filepath.Join(folder, "server.py"), "") + ":1"
	for _, c := range []struct{ template, source, says string }{
		{"go {file}", "--command=evil:1", "full path"},
		{"go {file}", "//host/share/a.py:1", "full path"},
		{"go {file}", folder + ":1", "not a file on this computer"},
		{"go {file}", folder, "not a file and a line"},
		{"{file} {file}", source, "must be a program"},
		{"go run", source, "with {file}"},
		{"no-such-editor {file}", source, "was not found"},
	} {
		_, err := Command(c.template, c.source)
		mcptest.Contains(t, fmt.Sprint(err), c.says)
	}
}
