// Package watch tells when the code in a folder has changed.
package watch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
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
	// quiet is how long the folder must rest, so that a save of several files is one change.
	quiet      = 200 * time.Millisecond
	maxFolders = 5000
)

var (
	// Data files do not count, or a server that writes one would be restarted for ever.
	codeExtensions = strings.Fields(".go .py .js .mjs .cjs .jsx .ts .mts .cts .tsx .rs .java .jar .kt .cs .dll .exe .rb .php .swift .c .cc .cpp .h .ex .exs .lua .dart .sh .toml .yaml .yml .env")
	skippedFolders = []string{"node_modules", "__pycache__", "venv", "vendor"}
)

// Watcher watches a folder and those below it.
type Watcher struct {
	events *fsnotify.Watcher
	// sums has the content last seen of each file that was written, since a build rewrites files as they were.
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
	// The slash has a link to a folder followed.
	top += string(filepath.Separator)
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil // what cannot be read has no code to run
		case path != top && skipped(entry.Name()):
			return filepath.SkipDir
		}
		if w.folders++; w.folders > maxFolders {
			return fmt.Errorf("there are more than %d folders to watch: choose one further down", maxFolders)
		}
		return w.events.Add(path)
	})
}

// Run calls changed with the name of a file after each change, until ctx ends.
func (w *Watcher) Run(ctx context.Context, changed func(name string)) {
	defer func() { _ = w.events.Close() }()
	var rested <-chan time.Time
	written := map[string]bool{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.events.Errors: //nolint:errcheck // events were lost, and the next change is seen again
		case event := <-w.events.Events:
			if w.isCode(event) {
				written[event.Name], rested = true, time.After(quiet)
			}
		case <-rested:
			if differing := slices.DeleteFunc(slices.Sorted(maps.Keys(written)), w.unchanged); len(differing) > 0 {
				changed(filepath.Base(differing[0]))
			}
			clear(written)
		}
	}
}

func (w *Watcher) isCode(event fsnotify.Event) bool {
	name := filepath.Base(event.Name)
	info, err := os.Stat(event.Name)
	switch {
	case event.Op == fsnotify.Chmod || strings.HasPrefix(name, ".") && name != ".env":
		return false
	case err == nil && info.IsDir():
		if event.Has(fsnotify.Create) && !skipped(name) {
			_ = w.add(event.Name) // the rest is still watched
		}
		return false
	}
	isProgram := err == nil && filepath.Ext(name) == "" && info.Mode()&0o100 != 0
	return isProgram || slices.Contains(codeExtensions, strings.ToLower(filepath.Ext(name)))
}

func (w *Watcher) unchanged(path string) bool {
	content, _ := os.ReadFile(path) // one that is gone counts as empty
	before, now := w.sums[path], sha256.Sum256(content)
	w.sums[path] = now
	return before == now
}
