package workspace

import "path/filepath"

// Appearance is the choice between the light and the dark theme.
type Appearance string

// The appearances.
const (
	SystemAppearance Appearance = "system"
	LightAppearance  Appearance = "light"
	DarkAppearance   Appearance = "dark"
)

// Layout is the window's saved size, theme and splits.
type Layout struct {
	Version    int        `json:"version"`
	Width      float32    `json:"width"`
	Height     float32    `json:"height"`
	Appearance Appearance `json:"appearance"`
	Zoom       Zoom       `json:"zoom,omitzero"`
	// LogHidden takes the event log from below the panes.
	LogHidden bool `json:"logHidden,omitzero"`
	// Editor is the command that opens a file:line, or "" until the user has chosen one.
	Editor string `json:"editor,omitzero"`
	// Splits has the share of the first side of each divider, by name.
	Splits map[string]float32 `json:"splits"`
}

// LoadLayout returns the layout stored in a home, or the default one, and its file.
func LoadLayout(home string) (Layout, *Document[Layout], error) {
	layout := Layout{Version: Version, Width: 1280, Height: 800, Appearance: SystemAppearance}
	document := &Document[Layout]{path: filepath.Join(home, "window.json")}
	_, err := document.Load(&layout)
	if layout.Splits == nil {
		layout.Splits = map[string]float32{}
	}
	return layout, document, err
}
