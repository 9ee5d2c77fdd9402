// Package findings runs the checks of core/check on a capture while it grows, for the Problems pane.
package findings

import (
	"context"
	"os"
	"time"

	"mcploupe/app/connection"
	"mcploupe/app/problem"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/core/check"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/secret"
)

const (
	// hiddenDelay keeps checking out of the way of the traffic while the findings are not on screen.
	hiddenDelay = time.Second
	// maxHiddenBytes is how many new bytes are checked while the findings are not on screen.
	maxHiddenBytes = 1 << 20
)

// Checker keeps a list of what is wrong with a server.
type Checker struct {
	Findings []check.Finding

	ui    *ui.Thread
	store *capture.Store
	// connection is nil if there is no server to probe.
	connection *connection.Connection
	// probed is the link whose lists and resources have been requested.
	probed  *connection.Link
	busy    bool
	probing bool
	// seenRecords is the length of the capture at the last update.
	seenRecords int64
	// backlog says that more has arrived than is checked off screen.
	backlog bool
	// checked says that the first check has ended, and serverSpoke that it had a message from the server to check.
	checked, serverSpoke bool

	// These belong to the background check, of which one runs at a time.
	checker      check.Checker
	failures     failures
	checkedBytes int64
}

// New returns a checker for a capture. Conn is nil for a tap or a file.
func New(thread *ui.Thread, store *capture.Store, secrets secret.Set, conn *connection.Connection) *Checker {
	c := &Checker{ui: thread, store: store, connection: conn}
	c.checker.Mask = secrets.Text
	c.failures = failures{mask: secrets.Text, sinceConnect: conn != nil}
	return c
}

// CanProbe reports whether there is a server to send requests to.
func (c *Checker) CanProbe() bool { return c.connection != nil }

// connectedLink returns nil unless the server is connected.
func (c *Checker) connectedLink() *connection.Link {
	if !c.CanProbe() || c.connection.State != connection.Connected {
		return nil
	}
	return c.connection.Link()
}

// Update checks new traffic in the background. If the findings are visible, it also probes a new connection.
func (c *Checker) Update(visible bool) {
	var toProbe *connection.Link
	if link := c.connectedLink(); visible && link != c.probed {
		toProbe = link
	}
	records := c.store.Len()
	due := records != c.seenRecords
	if c.backlog {
		due = visible
	}
	if c.busy || (!due && toProbe == nil) {
		return
	}
	c.busy = true
	c.seenRecords = records
	if toProbe != nil {
		c.probing = true
		c.probed = toProbe
	}
	c.ui.Go(func() {
		caughtUp := c.check(c.ui.Context(), visible, toProbe)
		found := append(c.checker.Findings(), c.failures.found...)
		serverSpoke := c.failures.serverSpoke
		c.ui.Post(func() {
			c.Findings = found
			c.checked = true
			c.serverSpoke = serverSpoke
			c.backlog = !caughtUp
			c.busy = false
			c.probing = false
		})
	})
}

// check runs off the UI thread. It reports whether it read the new records.
func (c *Checker) check(ctx context.Context, visible bool, toProbe *connection.Link) bool {
	if !visible {
		select {
		case <-time.After(hiddenDelay):
		case <-ctx.Done():
		}
	}
	if info, err := os.Stat(c.store.Path()); err == nil {
		if !visible && info.Size()-c.checkedBytes > maxHiddenBytes {
			return false
		}
		c.checkedBytes = info.Size()
	}
	c.checker.Read(ctx, c.store)
	if toProbe != nil {
		c.checker.Probe(toProbe.Context, toProbe.Client)
		c.checker.Read(ctx, c.store)
	}
	c.failures.read(ctx, c.store)
	return true
}

// ProbeAgain makes the next Update probe the server, connecting first if needed.
func (c *Checker) ProbeAgain() {
	if c.CanProbe() {
		c.probed = nil
		c.connection.WhenConnected(c.ui.Changed, func(*problem.Problem) {})
	}
}

// Summary counts the findings, and says what was checked.
func (c *Checker) Summary() string {
	if c.probing {
		return "Checking the server's lists, resources and prompts. No tool is called."
	}
	if c.behind() {
		return "Checking the traffic…"
	}
	if !c.serverSpoke && len(c.Findings) == 0 {
		return "Nothing was checked: the server has sent no message."
	}
	errors := 0
	for _, finding := range c.Findings {
		if finding.Severity == check.Error {
			errors++
		}
	}
	counts := human.Count(errors, "error") + ", " + human.Count(len(c.Findings)-errors, "warning")
	switch {
	case c.connectionFailed():
		return "The connection failed. " + counts + " in the traffic before that."
	case !c.serverSpoke:
		return counts + ". The server has sent no message to check."
	case c.probed != nil && c.probed == c.connectedLink():
		return counts + " in the server's catalog and the traffic so far."
	}
	return counts + " in the traffic since the server last started."
}

// WithoutFindings is the text for an empty list. It reassures only if there was something to check.
func (c *Checker) WithoutFindings() string {
	if c.probing || c.behind() || !c.serverSpoke || c.connectionFailed() {
		return ""
	}
	return "No protocol problems so far. Error replies are in the log."
}

// behind reports whether much of the capture has yet to be read.
func (c *Checker) behind() bool { return c.backlog || !c.checked && c.store.Len() > 0 }

func (c *Checker) connectionFailed() bool {
	return c.CanProbe() && c.connection.State == connection.Failed
}
