package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"mcploupe/internal/files"
	"mcploupe/internal/rawjson"
)

const layoutVersion = 1

// Appearance is the choice between the light and the dark theme.
type Appearance string

// The appearances.
const (
	SystemAppearance Appearance = "system"
	LightAppearance  Appearance = "light"
	DarkAppearance   Appearance = "dark"
)

// Layout is what the window remembers of its looks.
type Layout struct {
	Version    int        `json:"version"`
	Width      float32    `json:"width"`
	Height     float32    `json:"height"`
	Appearance Appearance `json:"appearance"`
	// Splits has the share of the first side of each divider, by name.
	Splits map[string]float32 `json:"splits"`
}

func (h Home) layoutPath() string { return filepath.Join(string(h), "window.json") }

// LoadLayout returns the stored layout, or the default one. A file that cannot
// be read is set aside, and the error says where.
func (h Home) LoadLayout() (Layout, error) {
	fresh := func() Layout {
		return Layout{Version: layoutVersion, Width: 1280, Height: 800, Appearance: SystemAppearance, Splits: map[string]float32{}}
	}
	layout := fresh()
	text, err := os.ReadFile(h.layoutPath())
	if errors.Is(err, fs.ErrNotExist) {
		return layout, nil
	}
	if err == nil {
		text, err = rawjson.Standardize(text)
	}
	if err == nil {
		err = rawjson.Decode(text, &layout)
	}
	if err == nil && layout.Version > layoutVersion {
		err = fmt.Errorf("it has version %d, from a newer release", layout.Version)
	}
	if err == nil && layout.Splits != nil {
		return layout, nil
	}
	if err == nil {
		err = errors.New("its splits are null")
	}
	aside := h.layoutPath() + time.Now().Format(".unreadable-20060102-150405")
	return fresh(), errors.Join(fmt.Errorf("%w. It is kept as %s", err, aside), os.Rename(h.layoutPath(), aside))
}

// SaveLayout stores the layout.
func (h Home) SaveLayout(layout Layout) error {
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return err
	}
	return files.WriteBytes(h.layoutPath(), append(rawjson.Indent(rawjson.MustEncode(layout)), '\n'))
}
