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

// Install makes rules the table's rules. Logged hears what they log, from any goroutine.
func Install(table *dispatch.Table, rules []*Rule, logged func(listener, line string)) {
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
	Table  *dispatch.Table
	Logged func(listener, line string)
	// Optional says that where there is no file there are no rules.
	Optional bool

	mu    sync.Mutex
	text  []byte
	rules []*Rule
	err   error
}

// Rules returns the last good set, and what is wrong with the file at present.
func (f *File) Rules() ([]*Rule, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.rules, f.err
}

// Load reads the file, and reports whether that is news. If it is broken, the last good set stays.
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
	if f.text, f.err = text, err; err == nil {
		f.rules = rules
		Install(f.Table, rules, f.Logged)
	}
	return changed, err
}

func (f *File) read() ([]byte, error) {
	// It is read again and again, which a pipe cannot be.
	if info, err := os.Stat(f.Path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", f.Path)
	}
	text, err := files.Read(f.Path, maxFileBytes)
	if f.Optional && errors.Is(err, fs.ErrNotExist) {
		return []byte(`{"listeners": []}`), nil
	}
	return text, err
}

// Watch loads the file whenever it changes until ctx ends, and tells loaded how that went.
// It polls, which also sees editors that save by renaming, and files on network shares.
func (f *File) Watch(ctx context.Context, loaded func(error)) {
	for tick := time.Tick(pollInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			if changed, err := f.Load(); changed {
				loaded(err)
			}
		}
	}
}
