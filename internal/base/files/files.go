// Package files reads a user's files up to a size limit, and writes them atomically.
package files

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteBytes is Write for content that is already in memory.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(file *os.File) error {
		_, err := file.Write(content)
		return err
	})
}

// Write replaces a file only once all of the new one is on disk. A file
// that exists keeps its permissions, and a symbolic link to it stays a link.
func Write(path string, write func(*os.File) error) error {
	if linked, err := filepath.EvalSymlinks(path); err == nil {
		path = linked
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".mcploupe-*")
	if err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // on failure the file stays private
	}
	err = errors.Join(write(file), file.Sync(), file.Close())
	if err == nil {
		err = rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
