// Package watch reports when the code in a folder has changed.
package watch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// debounce is how long to wait for further changes, so that a save of several files is one change.
	debounce   = 200 * time.Millisecond
	maxFolders = 5000
)

var (
	// Data files do not count, or a server that writes one would be restarted for ever.
	codeExtensions = strings.Fields(`
		.go .py .js .mjs .cjs .jsx .ts .mts .cts .tsx .rs .java .jar .kt .cs .dll .exe .rb .php
		.swift .c .cc .cpp .h .ex .exs .lua .dart .sh .toml .yaml .yml .env`)
	skippedFolders = []string{"node_modules", "__pycache__", "venv", "vendor"}
)

// Watcher watches a folder and those below it.
type Watcher struct {
	events *fsnotify.Watcher
	// sums has the last hash of each written file, since a build may rewrite a file without changing it.
	sums    map[string][sha256.Size]byte
	folders int
}

// New starts watching.
func New(folder string) (*Watcher, error) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", folder)
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{events: events, sums: map[string][sha256.Size]byte{}}
	if err := w.add(filepath.Clean(folder)); err != nil {
		return nil, errors.Join(err, events.Close())
	}
	return w, nil
}

func skipped(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains(skippedFolders, name)
}

func (w *Watcher) add(top string) error {
	// The trailing slash makes WalkDir follow a link to a folder.
	top += string(filepath.Separator)
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil // what cannot be read has no code to run
		case path != top && skipped(entry.Name()):
			return filepath.SkipDir
		}
		w.folders++
		if w.folders > maxFolders {
			return fmt.Errorf("cannot watch more than %d folders: choose a subfolder", maxFolders)
		}
		return w.events.Add(path)
	})
}

// Run calls changed with the name of a file after each change, until ctx ends.
func (w *Watcher) Run(ctx context.Context, changed func(name string)) {
	defer func() { _ = w.events.Close() }()
	var settled <-chan time.Time
	written := map[string]bool{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.events.Errors: //nolint:errcheck // events were lost, and the next change is seen again
		case event := <-w.events.Events:
			if event.Has(fsnotify.Create) {
				w.addIfFolder(event.Name)
			}
			if event.Op != fsnotify.Chmod && isCode(event.Name) {
				written[event.Name] = true
				settled = time.After(debounce)
			}
		case <-settled:
			differing := w.updateSums(slices.Sorted(maps.Keys(written)))
			if len(differing) > 0 {
				changed(filepath.Base(differing[0]))
			}
			clear(written)
		}
	}
}

// addIfFolder starts watching a folder that has just been created.
func (w *Watcher) addIfFolder(path string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() && !skipped(filepath.Base(path)) {
		_ = w.add(path) // the other folders are still watched
	}
}

// isCode reports whether a path is a source file, a configuration file or a program.
func isCode(path string) bool {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	exists := err == nil
	if exists && info.IsDir() || strings.HasPrefix(name, ".") && name != ".env" {
		return false
	}
	isProgram := exists && filepath.Ext(name) == "" && info.Mode()&0o100 != 0
	return isProgram || slices.Contains(codeExtensions, strings.ToLower(filepath.Ext(name)))
}

// hashFile takes a file that was removed, cannot be read or may have no end, such as a pipe, to be empty.
func hashFile(path string) [sha256.Size]byte {
	hash := sha256.New()
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		if file, err := os.Open(path); err == nil {
			_, _ = io.Copy(hash, file)
			_ = file.Close()
		}
	}
	return [sha256.Size]byte(hash.Sum(nil))
}

// updateSums hashes files again, and returns those whose content has changed.
func (w *Watcher) updateSums(paths []string) (changed []string) {
	for _, path := range paths {
		sum := hashFile(path)
		if sum != w.sums[path] {
			changed = append(changed, path)
		}
		w.sums[path] = sum
	}
	return changed
}
