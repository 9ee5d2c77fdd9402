package ui

import (
	"time"

	"mcploupe/app/problem"
	"mcploupe/internal/base/human"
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

// Report shows an error that is not about a request, such as a file that cannot be read.
func (t *Thread) Report(title string, err error) {
	t.OnError(&problem.Problem{Title: title, Detail: human.Sentence(err.Error())})
	t.Changed()
}

// Verdict is the outcome of a preview, such as of a listener or an assertion that is being typed.
type Verdict struct {
	Text string
	// Good and Bad are both false when there was nothing to test.
	Good, Bad bool
}
