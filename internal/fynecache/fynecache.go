// Package fynecache shortens how long Fyne keeps the texture of each string that
// it has drawn. With its default of a minute, a busy log takes over a gigabyte.
//
// Fyne reads the setting in an init function. This package imports only os, so
// its own runs first.
package fynecache

import "os"

const variable = "FYNE_CACHE"

var ours = os.Getenv(variable) == "" && os.Setenv(variable, "2s") == nil

// Forget takes the setting out of the environment, which servers inherit. Call it from main.
func Forget() {
	if ours {
		_ = os.Unsetenv(variable)
	}
}
