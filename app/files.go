package app

import (
	"errors"
	"strings"
	"unicode/utf8"

	"mcploupe/internal/base/files"
)

// Save writes a file in the background. If that fails, an old file of that name is untouched.
func (a *App) Save(path string, content []byte) {
	a.save(path, func() error { return files.WriteBytes(path, content) })
}

func (a *App) save(path string, write func() error) {
	Background(a, write, func(err error) {
		if err != nil {
			a.Report("The file could not be saved", err)
		} else {
			a.announce("Saved to " + path)
		}
	})
}

// LoadText reads a file for an argument, in the background.
func (a *App) LoadText(path string, then func(text string)) {
	type loading struct {
		content []byte
		err     error
	}
	Background(a, func() loading {
		content, err := files.Read(path, files.MaxBytes)
		if err == nil && !utf8.Valid(content) {
			err = errors.New("it is not UTF-8 text")
		}
		return loading{content, err}
	}, func(loaded loading) {
		if loaded.err != nil {
			a.Report("The file cannot be loaded", loaded.err)
		} else {
			then(strings.TrimPrefix(string(loaded.content), "\uFEFF"))
		}
	})
}
