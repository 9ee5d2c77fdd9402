package files

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func openOldFile(t *testing.T) *os.File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func TestWriteReplacesAFileThatIsBeingRead(t *testing.T) {
	file := openOldFile(t)
	time.AfterFunc(200*time.Millisecond, func() { _ = file.Close() })
	err := WriteBytes(file.Name(), []byte("new"))
	if content, _ := os.ReadFile(file.Name()); string(content) != "new" || err != nil {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestWriteGivesUpOnAFileThatStaysOpen(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("only Windows refuses to replace an open file")
	}
	file := openOldFile(t)
	err := WriteBytes(file.Name(), []byte("new"))
	if err == nil || !strings.Contains(err.Error(), "open in another program") {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(filepath.Dir(file.Name())); len(left) != 1 {
		t.Errorf("the folder has %v", left)
	}
}
