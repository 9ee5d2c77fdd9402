package rule

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"mcploupe/internal/base/files"
	"mcploupe/internal/core/dispatch"
)

const (
	pollInterval = 200 * time.Millisecond
	maxFileBytes = 1 << 20
)

// Table holds the listeners of a server or a tap. The zero value is empty.
// A dispatcher of package event converts to one: (*rule.Table)(dispatcher).
type Table = dispatch.Table

// Install replaces the table's rules. Logged gets the lines that they log, from any goroutine.
func Install(table *Table, rules []*Rule, logged func(listener, line string)) {
	var listeners []*dispatch.Listener
	for _, rule := range rules {
		if rule.IsEnabled() {
			listeners = append(listeners, rule.listener(logged))
		}
	}
	table.SetRules(listeners)
}

// File keeps a table's rules in step with a listeners file.
type File struct {
	Path   string
	Table  *Table
	Logged func(listener, line string)
	// Optional treats a missing file as one with no rules.
	Optional bool

	mu    sync.Mutex
	text  []byte
	rules []*Rule
	err   error
}

// Rules returns the last valid rules, and the file's current error.
func (f *File) Rules() ([]*Rule, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.rules, f.err
}

// Load reads the file, and reports whether its rules or its error changed. On an error, the last valid rules stay.
func (f *File) Load() (changed bool, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	text, err := f.read()
	if err == nil && f.text != nil && bytes.Equal(text, f.text) {
		return false, f.err
	}
	var rules []*Rule
	if err == nil {
		rules, err = Parse(f.Path, text)
	}
	changed = err == nil || f.err == nil || err.Error() != f.err.Error()
	f.text = text
	f.err = err
	if err == nil {
		keepCounts(f.rules, rules)
		f.rules = rules
		Install(f.Table, rules, f.Logged)
	}
	return changed, err
}

func (f *File) read() ([]byte, error) {
	// The file is polled, which a pipe would not survive.
	if info, err := os.Stat(f.Path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", f.Path)
	}
	text, err := files.Read(f.Path, maxFileBytes)
	if f.Optional && errors.Is(err, fs.ErrNotExist) {
		return []byte(`{"listeners": []}`), nil
	}
	return text, err
}

// Watch loads the file whenever it changes until ctx ends, and calls loaded with the result.
// It polls, which also sees editors that save by renaming, and files on network shares.
func (f *File) Watch(ctx context.Context, loaded func(error)) {
	tick := time.Tick(pollInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			changed, err := f.Load()
			if changed {
				loaded(err)
			}
		}
	}
}
