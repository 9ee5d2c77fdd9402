package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"mcploupe/app/connection"
	"mcploupe/app/debugger"
	"mcploupe/app/settings"
	"mcploupe/app/target"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/core/server"
	"mcploupe/core/server/demo"
	"mcploupe/internal/base/files"
)

const (
	// preferredPort is tried first, so that an outside client's configuration stays valid.
	preferredPort = "7391"
	// localTimeout leaves time to look at a paused message.
	localTimeout = time.Hour
	// resumeGrace is how long resumed messages get to reach an outside client on closing.
	resumeGrace = 500 * time.Millisecond
)

// Local is the local server, which runs in this process, with a client connected to it.
type Local struct {
	Client

	ui       *ui.Thread
	demo     *demo.Demo
	debugger *debugger.Debugger
	// endpoint is nil unless the server is also served over HTTP.
	endpoint *demo.Endpoint
}

// NewLocal starts the local server, and points the connection at it.
func NewLocal(thread *ui.Thread, conn *connection.Connection, store *capture.Store) *Local {
	l := &Local{Client: NewClient(thread, conn), ui: thread, demo: demo.New(server.WithCapture(store))}
	own := &conn.Settings.Target
	own.Local = l.demo.Transport()
	if own.Timeout == target.Default().Timeout {
		own.Timeout = localTimeout
	}
	l.debugger = debugger.New(thread, l.demo.Listeners, listenersFile(conn.Settings, store), nil)
	l.demo.Listeners.Attach(l.debugger.Wait)
	return l
}

// listenersFile returns the file that the user named, or else the usual one, which starts with examples.
// If the home cannot be written, it goes beside the capture.
func listenersFile(local *settings.Server, store *capture.Store) string {
	if local.Target.Listeners != "" {
		return local.Target.Listeners
	}
	const name = "listeners.json"
	path := local.Home().Join(name)
	if err := createListeners(path); err != nil {
		path = filepath.Join(filepath.Dir(store.Path()), name)
		_ = createListeners(path) // the debugger reports a missing file
	}
	return path
}

func createListeners(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return files.WriteBytes(path, demo.ExampleListeners)
}

// Kind implements Source.
func (*Local) Kind() Kind { return KindLocal }

// Line implements Source. The local server has no command or URL.
func (*Local) Line() string { return "" }

// Status implements Source.
func (l *Local) Status() string {
	if l.endpoint == nil {
		return l.Client.Status()
	}
	return joinStatus(l.Client.Status(), "serving at "+l.endpoint.URL)
}

// Debugger implements Source.
func (l *Local) Debugger() *debugger.Debugger { return l.debugger }

// URL is where the server is served over HTTP, or "".
func (l *Local) URL() string {
	if l.endpoint == nil {
		return ""
	}
	return l.endpoint.URL
}

// ToggleHTTP starts or stops serving on a loopback port, for an outside client.
func (l *Local) ToggleHTTP() {
	defer l.ui.Changed()
	if l.endpoint != nil {
		l.endpoint.Close(0)
		l.endpoint = nil
		return
	}
	endpoint, err := l.demo.Listen(preferredPort)
	if err != nil {
		endpoint, err = l.demo.Listen("0")
	}
	if err != nil {
		l.ui.Report("Could not open a port", err)
		return
	}
	l.endpoint = endpoint
}

// Close implements Source.
func (l *Local) Close() (wait func()) {
	var grace time.Duration
	if len(l.debugger.Paused) > 0 {
		grace = resumeGrace
	}
	l.demo.Listeners.Attach(nil)
	l.debugger.Close()
	waitForClient := l.Client.Close()
	endpoint := l.endpoint
	return func() {
		waitForClient()
		if endpoint != nil {
			endpoint.Close(grace)
		}
		l.demo.Close()
	}
}
