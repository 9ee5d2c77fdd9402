// Package widget has the parts that the panes share. Most paint themselves with a Painter, because Fyne's text
// widgets are too slow for what servers send. The tools, big, bigjson and burst rows of make bench need that.
package widget

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Color is a color of the theme.
type Color = fyne.ThemeColorName

// The colors. One that carries meaning always comes with a word or a symbol.
const (
	Foreground Color = theme.ColorNameForeground
	Muted      Color = theme.ColorNamePlaceHolder
	Accent     Color = theme.ColorNameHyperlink
	Success    Color = theme.ColorNameSuccess
	Danger     Color = theme.ColorNameError
	Warning    Color = theme.ColorNameWarning
	Violet     Color = "violet"
	Background Color = theme.ColorNameBackground
	Chrome     Color = theme.ColorNameHeaderBackground
	Raised     Color = theme.ColorNameOverlayBackground
	Inset      Color = theme.ColorNameInputBackground
	Control    Color = theme.ColorNameButton
	Line       Color = theme.ColorNameSeparator
	Border     Color = theme.ColorNameInputBorder
	Selected   Color = "selected"
	Backdrop   Color = "veil"
	Removed    Color = "removed"
	Added      Color = "added"
	Slate      Color = "slate"
)

// palette has each color as RGBA, light and then dark.
var palette = map[Color][2]uint32{
	Foreground: {0x1d2129ff, 0xe4e7ecff},
	Muted:      {0x636c7bff, 0x8f98a7ff},
	Accent:     {0x1b62c4ff, 0x6cb0ffff},
	Success:    {0x14753cff, 0x5cc98bff},
	Danger:     {0xc22b2bff, 0xf57878ff},
	Warning:    {0x946000ff, 0xe9b455ff},
	Violet:     {0x7b3fc4ff, 0xc39bf2ff},
	Background: {0xfcfcfdff, 0x17181cff},
	Chrome:     {0xf0f2f5ff, 0x1d2027ff},
	Raised:     {0xffffffff, 0x20242cff},
	Inset:      {0xffffffff, 0x111215ff},
	Control:    {0xe2e6ecff, 0x2c313cff},
	Line:       {0xd9dde4ff, 0x2c303aff},
	Border:     {0xc3c9d3ff, 0x3a404cff},
	Selected:   {0xd7e6fbff, 0x263753ff},
	Removed:    {0xc22b2b22, 0xf5787830},
	Added:      {0x14753c22, 0x5cc98b2c},
	Slate:      {0xa5adbaff, 0x5b6475ff},
	Backdrop:   {0x1d212966, 0x000000a0},

	theme.ColorNamePrimary:             {0x2569cdff, 0x2f74d0ff},
	theme.ColorNameForegroundOnPrimary: {0xffffffff, 0xffffffff},
	theme.ColorNameSelection:           {0x2569cd40, 0x4a90f055},
	theme.ColorNameFocus:               {0x2569cd30, 0x4a90f040},
	theme.ColorNameHover:               {0x1d212910, 0xffffff10},
	theme.ColorNameMenuBackground:      {0xffffffff, 0x262b35ff},
	theme.ColorNameDisabled:            {0x7b8492ff, 0x858e9dff},
	theme.ColorNameScrollBar:           {0x1d212950, 0xffffff45},
	theme.ColorNameShadow:              {0x1d212922, 0x00000055},
}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:           textSize,
	theme.SizeNamePadding:        3,
	theme.SizeNameInnerPadding:   6,
	theme.SizeNameInlineIcon:     16,
	theme.SizeNameInputRadius:    radius,
	theme.SizeNameLineSpacing:    2,
	theme.SizeNameScrollBar:      10,
	theme.SizeNameScrollBarSmall: 4,
}

const (
	textSize = 13
	radius   = 5
)

// Theme is the product's theme.
type Theme struct {
	fyne.Theme
	// variant is nil to follow the system.
	variant *fyne.ThemeVariant
}

// NewTheme returns the theme in one variant, or with nil in the system's.
func NewTheme(variant *fyne.ThemeVariant) Theme { return Theme{theme.DefaultTheme(), variant} }

// Color implements fyne.Theme.
func (t Theme) Color(name Color, variant fyne.ThemeVariant) color.Color {
	if t.variant != nil {
		variant = *t.variant
	}
	pair, ok := palette[name]
	if !ok {
		return t.Theme.Color(name, variant)
	}
	rgba := pair[1]
	if variant == theme.VariantLight {
		rgba = pair[0]
	}
	chosen := color.NRGBA{R: uint8(rgba >> 24), G: uint8(rgba >> 16), B: uint8(rgba >> 8), A: uint8(rgba)}
	if name != Foreground {
		return chosen
	}
	red, green, blue, _ := chosen.RGBA()
	return color.RGBA64{R: uint16(red), G: uint16(green), B: uint16(blue), A: foregroundAlpha}
}

// foregroundAlpha is opaque to the eye. Fyne draws a menu's shortcuts with the low byte of 95% of it,
// which would be 0x32 for 0xffff, and is 0xbf for this.
const foregroundAlpha = 0xff86

// Size implements fyne.Theme.
func (t Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return t.Theme.Size(name)
}
