// Package workspace keeps what the user has done from one start to the next:
// servers, arguments, results and the window's layout. docs/workspace.md
// describes its files.
package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"mcploupe/internal/base/files"
	"mcploupe/internal/base/rawjson"
)

// Version is that of every file of the workspace.
const Version = 1

// errNewer is for a file that is left where it is, since a newer release still needs it.
var errNewer = errors.New("it is from a newer release of MCP Loupe, and is left as it is")

// Document is a JSON file that several running copies may share. Each saves only what it has changed.
type Document[T any] struct {
	path string
	// base is the value as this copy last read or saved it.
	base rawjson.Value
}

// Load reads the file over a value. It reports whether there was one to read.
func (d *Document[T]) Load(value *T) (found bool, err error) {
	text, err := d.read()
	if text != nil {
		_ = rawjson.Decode(text, value) // read has tried it
	}
	d.base = rawjson.MustEncode(*value)
	return text != nil, err
}

// read returns nil where there is no usable file. One that is damaged is set aside.
func (d *Document[T]) read() (rawjson.Value, error) {
	text, err := os.ReadFile(d.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		text, err = rawjson.Standardize(text)
	}
	if err == nil {
		err = checkVersion(text)
	}
	if err == nil {
		err = rawjson.Decode(text, new(T))
	}
	switch {
	case err == nil:
		return text, nil
	case errors.Is(err, errNewer):
		return nil, fmt.Errorf("%s: %w", d.path, err)
	}
	aside := d.path + time.Now().Format(".unreadable-20060102-150405.000")
	return nil, errors.Join(fmt.Errorf("%s: %w. It is kept as %s", d.path, err, aside), os.Rename(d.path, aside))
}

func checkVersion(text []byte) error {
	var head struct {
		Version int `json:"version"`
	}
	switch err := rawjson.Decode(text, &head); {
	case err != nil:
		return err
	case head.Version < 1:
		return errors.New("it has no version")
	case head.Version > Version:
		return errNewer
	}
	return nil
}

// Save lays this copy's changes over the file as it is now.
func (d *Document[T]) Save(value T) error {
	if err := os.MkdirAll(filepath.Dir(d.path), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(d.path), ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()

	ours := rawjson.MustEncode(value)
	merged := ours
	theirs, damage := d.read()
	if theirs != nil {
		merged = merge(d.base, ours, theirs)
	} else if _, err := os.Lstat(d.path); err == nil {
		return damage // it could not be set aside, or must not be
	}
	if err := files.WriteBytes(d.path, append(rawjson.Indent(merged), '\n')); err != nil {
		return err
	}
	d.base = ours
	return damage
}

// tables are the members whose entries are merged one by one. Any other is one value.
var tables = []string{"items", "splits"}

func merge(base, ours, theirs rawjson.Value) rawjson.Value {
	before, after, merged := rawjson.Members(base), rawjson.Members(ours), rawjson.Members(theirs)
	for _, member := range slices.Concat(after, before) {
		was, now := before.Get(member.Name), after.Get(member.Name)
		if bytes.Equal(was, now) {
			continue
		}
		if slices.Contains(tables, member.Name) {
			now = merge(was, now, merged.Get(member.Name))
		}
		merged = merged.With(member.Name, now)
	}
	return merged.Raw()
}
