// Package assets embeds the icon. icon.png is icon.svg, rendered with rsvg-convert.
package assets

import _ "embed"

// Icon is the application's icon, as a PNG.
//
//go:embed icon.png
var Icon []byte
