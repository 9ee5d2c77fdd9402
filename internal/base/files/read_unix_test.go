//go:build unix

package files

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestReadWaitsForAPipeUntilInterrupted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() { _ = os.WriteFile(path, []byte("{}"), 0) }()
	if content, err := Read(path, MaxBytes); string(content) != "{}" || err != nil {
		t.Errorf("got %q, %v", content, err)
	}

	writer := make(chan *os.File, 1)
	go func() {
		file, _ := os.OpenFile(path, os.O_WRONLY, 0) // returns once Read has the other end
		writer <- file
		_ = syscall.Kill(os.Getpid(), syscall.SIGINT)
	}()
	if _, err := Read(path, MaxBytes); err == nil || !strings.Contains(err.Error(), "interrupted") {
		t.Errorf("error = %v", err)
	}
	_ = (<-writer).Close()
}
