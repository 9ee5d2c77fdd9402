// Package home is the per-user folder that holds the workspace and the automatic captures.
package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Variable names the environment variable that overrides the folder.
const Variable = "MCPLOUPE_HOME"

// Dir is the path of the folder.
type Dir string

// Find returns MCPLOUPE_HOME, or else a folder in the system's place for configuration.
func Find() (Dir, error) {
	if folder := os.Getenv(Variable); folder != "" {
		absolute, err := filepath.Abs(folder)
		return Dir(absolute), err
	}
	folder, err := os.UserConfigDir()
	return Dir(filepath.Join(folder, "mcploupe")), err
}

// Join returns a path inside the folder.
func (d Dir) Join(names ...string) string {
	return filepath.Join(string(d), filepath.Join(names...))
}

// IsFirstStart reports whether no server has ever been connected with this folder.
func (d Dir) IsFirstStart() bool {
	_, err := os.Stat(d.capturesDir())
	return errors.Is(err, fs.ErrNotExist)
}
