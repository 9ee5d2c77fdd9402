package app

import (
	"errors"
	"strings"
	"unicode/utf8"

	"mcploupe/app/ui"
	"mcploupe/internal/base/files"
)

const saveFailed = "Could not save the file"

// SaveFile writes a file in the background. If that fails, an old file of that name is untouched.
func (a *App) SaveFile(path string, content []byte) {
	a.save(path, func() error { return files.WriteBytes(path, content) })
}

func (a *App) save(path string, write func() error) {
	ui.Background(a.UI, write, func(err error) {
		if err != nil {
			a.UI.Report(saveFailed, err)
			return
		}
		a.UI.Announce("Saved to " + path)
	})
}

// LoadText reads a text file in the background.
func (a *App) LoadText(path string, done func(text string)) {
	read := func() (string, error) {
		content, err := files.Read(path, files.MaxBytes)
		if err != nil {
			return "", err
		}
		if !utf8.Valid(content) {
			return "", errors.New("the file is not UTF-8 text")
		}
		return strings.TrimPrefix(string(content), "\uFEFF"), nil
	}
	ui.Try(a.UI, "Could not load the file", read, done)
}
