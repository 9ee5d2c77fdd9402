package files

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// MaxBytes is the limit for a file that has no smaller one of its own.
const MaxBytes = 64 << 20

// Read is os.ReadFile for a path that a user gave, which may name a pipe or a device with no end.
func Read(path string, limit int) ([]byte, error) {
	read := func() ([]byte, error) {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		return readUpTo(file, path, limit)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
		return read()
	}
	return untilInterrupted(path, read)
}

// ReadStdin is Read for standard input.
func ReadStdin(stdin io.Reader) ([]byte, error) {
	return untilInterrupted("stdin", func() ([]byte, error) { return readUpTo(stdin, "stdin", MaxBytes) })
}

func readUpTo(source io.Reader, name string, limit int) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(source, int64(limit)+1))
	if len(content) > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, limit>>20)
	}
	return content, err
}

// untilInterrupted lets Ctrl+C end a wait for a pipe. The commands catch that signal, so nothing else would.
func untilInterrupted(name string, read func() ([]byte, error)) ([]byte, error) {
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var content []byte
	done := make(chan error, 1)
	go func() {
		var err error
		content, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return content, err
	case <-interrupted.Done():
		return nil, fmt.Errorf("interrupted while waiting for the end of %s", name)
	}
}
