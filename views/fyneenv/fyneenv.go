// Package fyneenv has the settings that Fyne reads from the environment in its
// init functions. This package imports only os, so its own runs first.
package fyneenv

import "os"

var ours []string

func init() {
	// Fyne complains on stderr of a locale such as C.UTF-8, and our text is English anyway.
	set("LANGUAGE", "en")
}

func set(name, value string) {
	if _, given := os.LookupEnv(name); !given && os.Setenv(name, value) == nil {
		ours = append(ours, name)
	}
}

// Restore takes the settings out of the environment, which servers inherit. Call it from main.
func Restore() {
	for _, name := range ours {
		_ = os.Unsetenv(name)
	}
}
