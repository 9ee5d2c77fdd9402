package taplink

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"sync"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
)

// Running lists the registered taps. One that was killed stays listed until Attach fails on it.
func Running(home string) (taps []Info) {
	entries, _ := os.ReadDir(Folder(home)) // there may never have been a tap
	for _, entry := range entries {
		info := Info{path: filepath.Join(Folder(home), entry.Name())}
		if filepath.Ext(entry.Name()) != ".tap" {
			continue
		}
		text, err := os.ReadFile(info.path)
		if err == nil && rawjson.Decode(text, &info) == nil && info.Version == version {
			taps = append(taps, info)
		}
	}
	return taps
}

// Link is the window's end of the socket.
type Link struct {
	socket
	// OnReplayError is called by Serve when the tap refuses a replay.
	OnReplayError func(reason string)
	// OnRestartError is called by Serve when the tap refuses a restart.
	OnRestartError func(reason string)
}

// Attach connects to a tap.
func Attach(tap Info) (*Link, error) {
	conn, err := net.Dial("unix", tap.Socket)
	if err != nil {
		tap.removeFiles()
		return nil, err
	}
	return &Link{socket: newSocket(conn), OnReplayError: func(string) {}, OnRestartError: func(string) {}}, nil
}

// Serve passes each paused message to the debugger, until ctx or the tap ends.
func (l *Link) Serve(ctx context.Context, debugger dispatch.Debugger) {
	ctx, stop := context.WithCancel(ctx)
	var pauses sync.WaitGroup
	defer pauses.Wait()
	defer stop()
	context.AfterFunc(ctx, l.Close)

	var cancels sync.Map // a context.CancelFunc for each paused message, by id
	l.receive(func(received message) {
		if received.ReplayError != "" {
			l.OnReplayError(received.ReplayError)
			return
		}
		if received.RestartError != "" {
			l.OnRestartError(received.RestartError)
			return
		}
		if received.Pause == nil {
			if cancel, paused := cancels.Load(received.ID); paused {
				cancel.(context.CancelFunc)()
			}
			return
		}
		pauseCtx, cancel := context.WithCancel(ctx)
		cancels.Store(received.ID, cancel)
		pauses.Go(func() {
			defer cancels.Delete(received.ID)
			defer cancel()
			decision := debugger(pauseCtx, *received.Pause)
			l.send(message{ID: received.ID, Decision: decision})
		})
	})
}

// Close ends a link that is not being served.
func (l *Link) Close() { _ = l.conn.Close() }

// Replay asks the tap to send a request again.
func (l *Link) Replay(request []byte) { l.send(message{Replay: request}) }

// Restart asks the tap to restart its server.
func (l *Link) Restart() { l.send(message{Restart: true}) }

// SetBreakpoint adds or removes the breakpoint at one of the tap's listeners.
func (l *Link) SetBreakpoint(listener string, on bool, condition string) {
	l.send(message{Breakpoint: &breakpoint{listener, on, condition}})
}
