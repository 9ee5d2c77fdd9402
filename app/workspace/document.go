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

// Version is the format version of every workspace file.
const Version = 1

// errNewer reports a file that must not be touched, since a newer release still needs it.
var errNewer = errors.New("the file is from a newer release of MCP Loupe, and was left unchanged")

// Document is a JSON file that several running instances may share. Each saves only what it has changed.
type Document[T any] struct {
	path string
	// base is the value as this instance last read or saved it.
	base rawjson.Value
}

// Load decodes the file into a value. It reports whether there was a usable file.
func (d *Document[T]) Load(value *T) (found bool, err error) {
	text, err := d.read()
	if text != nil {
		_ = rawjson.Decode(text, value) // read has checked that it decodes
	}
	d.base = rawjson.MustEncode(*value)
	return text != nil, err
}

// read returns nil if there is no usable file. It renames a damaged file, as a backup.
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
	backup := d.path + time.Now().Format(".unreadable-20060102-150405.000")
	renameErr := os.Rename(d.path, backup)
	return nil, errors.Join(fmt.Errorf("could not read %s: %w. The file was renamed to %s", d.path, err, backup), renameErr)
}

func checkVersion(text []byte) error {
	var header struct {
		Version int `json:"version"`
	}
	err := rawjson.Decode(text, &header)
	switch {
	case err != nil:
		return err
	case header.Version < 1:
		return errors.New("the file has no version")
	case header.Version > Version:
		return errNewer
	}
	return nil
}

// Save merges this instance's changes into the file as it is now.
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
	theirs, readErr := d.read()
	if theirs != nil {
		merged = merge(d.base, ours, theirs)
	} else if _, err := os.Lstat(d.path); err == nil {
		return readErr // the file is newer, or could not be renamed
	}
	if err := files.WriteBytes(d.path, append(rawjson.Indent(merged), '\n')); err != nil {
		return err
	}
	d.base = ours
	return readErr
}

// mergedByKey are the members whose entries are merged one by one. Any other is one value.
var mergedByKey = []string{"items", "splits"}

// merge applies to theirs the changes that lead from base to ours.
func merge(base, ours, theirs rawjson.Value) rawjson.Value {
	before := rawjson.Members(base)
	after := rawjson.Members(ours)
	merged := rawjson.Members(theirs)
	for _, member := range slices.Concat(after, before) {
		was := before.Get(member.Name)
		now := after.Get(member.Name)
		if bytes.Equal(was, now) {
			continue
		}
		if slices.Contains(mergedByKey, member.Name) {
			now = merge(was, now, merged.Get(member.Name))
		}
		merged = merged.With(member.Name, now)
	}
	return merged.Raw()
}
