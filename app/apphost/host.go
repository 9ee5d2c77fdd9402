// Package apphost hosts the view of an MCP App in the user's browser.
//
// The host page and the sandbox that holds the view are served from two loopback ports, so they have different origins.
// The page only relays messages: everything is decided and recorded here.
package apphost

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/internal/base/endpoint"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// closeGrace is how long the page has to receive its last events.
const closeGrace = 200 * time.Millisecond

// Config says what to host.
type Config struct {
	Tool string
	// Capture records the view's messages and problems. It may be nil.
	Capture *capture.Store
	// Secrets are masked in what the host page shows.
	Secrets secret.Set
	// OnProblem may be nil. It must not call the Host.
	OnProblem func(Problem)
}

// Host serves the view of one tool. Its methods are safe for concurrent use.
type Host struct {
	// URL is the host page. Whoever knows it can call the tools that are visible to apps.
	URL string

	config Config
	// pagePort and sandboxPort serve only below pagePath and sandboxPath. The view never learns pagePath.
	pagePort, sandboxPort *endpoint.Endpoint
	pagePath, sandboxPath string

	ctx    context.Context
	cancel context.CancelFunc
	work   sync.WaitGroup
	// wanted is the latest call given to Show, and reload wakes the goroutine that loads its view.
	wanted atomic.Pointer[showing]
	reload chan struct{}
	// tools is nil when the server's tools must be listed again.
	tools atomic.Pointer[toolSet]

	mu      sync.Mutex
	closed  bool
	content *content
	// page is nil while no browser is connected, and view while the page has none.
	page      *page
	view      *view
	viewCount int
	status    string
	display   display
	// problems are those of the current content.
	problems []Problem
}

// Call is a tool call that a view shows.
type Call struct {
	arguments rawjson.Value
	done      chan struct{}
	result    rawjson.Value
	reason    string
}

// NewCall returns a call that is waiting for its result.
func NewCall(arguments rawjson.Value) *Call {
	if len(arguments) == 0 {
		arguments = emptyObject
	}
	return &Call{arguments: arguments, done: make(chan struct{})}
}

// Finish ends the call with a result, or with nil and the reason why there is none. Call it once.
func (c *Call) Finish(result rawjson.Value, reason string) {
	c.result = result
	c.reason = reason
	close(c.done)
}

// NoResult is the reason to give Finish. It has no details, which could tell the view the server's command or URL.
func NoResult(cancelled bool) string {
	if cancelled {
		return "The user cancelled the call."
	}
	return "The call failed."
}

// showing is a call, and the client through which its view reaches the server.
type showing struct {
	server *client.Client
	call   *Call
}

// Start opens the two ports. The page is empty until Show is called.
func Start(config Config) (*Host, error) {
	h := &Host{
		config:      config,
		pagePath:    "/" + rand.Text() + "/",
		sandboxPath: "/" + rand.Text() + "/",
		reload:      make(chan struct{}, 1),
		status:      "Waiting for the tool to be called",
		display:     display{Theme: light, Mode: inline},
	}
	h.ctx, h.cancel = context.WithCancel(context.Background())
	if err := h.listen(); err != nil {
		h.cancel()
		return nil, fmt.Errorf("cannot open a loopback port for the app: %w", err)
	}
	h.URL = originOf(h.pagePort) + h.pagePath
	h.work.Go(h.loadWhenAsked)
	return h, nil
}

func (h *Host) listen() (err error) {
	// The handlers read the ports under this lock.
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sandboxPort, err = endpoint.Listen("0", guard(h.sandboxPath, h.sandboxRoutes()))
	if err != nil {
		return err
	}
	h.pagePort, err = endpoint.Listen("0", guard(h.pagePath, h.pageRoutes()))
	if err != nil {
		h.sandboxPort.Close(0)
	}
	return err
}

func originOf(port *endpoint.Endpoint) string { return strings.TrimSuffix(port.URL, "/mcp") }

// Show reads the view from the server again, and shows a call in it. It does not wait.
// Each call gets a new view, because a view may be sent only one input.
func (h *Host) Show(server *client.Client, call *Call) {
	h.wanted.Store(&showing{server, call})
	h.askToReload()
}

// ToolsChanged makes the host list the tools again before the view's next call.
func (h *Host) ToolsChanged() { h.tools.Store(nil) }

func (h *Host) askToReload() {
	select {
	case h.reload <- struct{}{}:
	default:
	}
}

// Close tells the view that it is ending, and frees the ports.
func (h *Host) Close() {
	h.tearDown("The app was closed.")
	h.mu.Lock()
	h.closed = true
	h.dropPage("The app was closed. You can close this tab.")
	h.mu.Unlock()
	h.cancel()
	h.pagePort.Close(closeGrace)
	h.sandboxPort.Close(0)
	h.work.Wait()
}
