// Package fyneenv has the settings that Fyne reads from the environment in its
// init functions. This package imports only os, so its own runs first.
package fyneenv

import "os"

// added are the variables that this package has set.
var added []string

func init() {
	// Fyne complains on stderr about a locale such as C.UTF-8, and our text is English anyway.
	setDefault("LANGUAGE", "en")
}

func setDefault(name, value string) {
	if _, isSet := os.LookupEnv(name); isSet {
		return
	}
	if err := os.Setenv(name, value); err == nil {
		added = append(added, name)
	}
}

// Restore removes the settings from the environment, so that servers do not inherit them. Call it from main.
func Restore() {
	for _, name := range added {
		_ = os.Unsetenv(name)
	}
}
