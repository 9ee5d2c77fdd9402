package mcptest

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// Contains fails the test unless text has every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%.3000s", part, text)
		}
	}
}

// Equal fails the test unless got equals want.
func Equal[T comparable](t Reporter, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// Reporter is the part of testing.T that a property test has too.
type Reporter interface {
	Helper()
	Errorf(format string, args ...any)
}

// DeepEqual is Equal for slices, maps and what holds them.
func DeepEqual[T any](t Reporter, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

// Must returns the value of a call that should not fail, and panics if it does.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// WriteFile writes a file, with the folders above it.
func WriteFile(t testing.TB, path, content string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

// NoSecretsUnder fails the test if any file in a folder holds one of the secrets, or if it has no files.
func NoSecretsUnder(t testing.TB, folder string, secrets []string) {
	t.Helper()
	files := 0
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		for _, secret := range secrets {
			if bytes.Contains(content, []byte(secret)) {
				t.Errorf("%s holds the secret %q", path, secret)
			}
		}
		files++
		return err
	})
	if err != nil || files == 0 || len(secrets) == 0 {
		t.Errorf("%d files were searched for %d secrets: %v", files, len(secrets), err)
	}
}
