package ui

import (
	"time"

	"mcploupe/app/problem"
)

const statusLifetime = 6 * time.Second

// Announce shows a message in the status bar for a few seconds.
func (t *Thread) Announce(message string) {
	t.Status = message
	t.Changed()
	t.After(statusLifetime, func() {
		if t.Status == message {
			t.Status = ""
		}
	})
}

// Report shows an error about something that the user entered or chose.
func (t *Thread) Report(title string, err error) {
	t.OnError(problem.Input(title, err))
	t.Changed()
}

// Verdict is the outcome of a preview, such as of a listener or an assertion that is being typed.
type Verdict struct {
	Text string
	// Good and Bad are both false when there was nothing to test.
	Good, Bad bool
}
