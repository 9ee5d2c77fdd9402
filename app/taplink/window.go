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

// Running lists the taps that have announced themselves. Attach finds out whether one still runs.
func Running(home string) (taps []Info) {
	entries, _ := os.ReadDir(Folder(home)) // there may never have been a tap
	for _, entry := range entries {
		info := Info{announcement: filepath.Join(Folder(home), entry.Name())}
		if filepath.Ext(entry.Name()) != ".tap" {
			continue
		}
		if text, err := os.ReadFile(info.announcement); err == nil && rawjson.Decode(text, &info) == nil && info.Version == version {
			taps = append(taps, info)
		}
	}
	return taps
}

// Link is the window's end.
type Link struct{ socket }

// Attach connects to a tap.
func Attach(tap Info) (*Link, error) {
	conn, err := net.Dial("unix", tap.Socket)
	if err != nil {
		tap.withdraw()
		return nil, err
	}
	return &Link{newSocket(conn)}, nil
}

// Serve has the debugger decide on each held message, until ctx or the tap ends.
func (l *Link) Serve(ctx context.Context, debugger dispatch.Debugger) {
	ctx, end := context.WithCancel(ctx)
	var holds sync.WaitGroup
	defer holds.Wait()
	defer end()
	context.AfterFunc(ctx, l.Close)

	var withdrawals sync.Map
	l.receive(func(received note) {
		if received.Hold == nil {
			if withdraw, held := withdrawals.Load(received.ID); held {
				withdraw.(context.CancelFunc)()
			}
			return
		}
		waiting, withdraw := context.WithCancel(ctx)
		withdrawals.Store(received.ID, withdraw)
		holds.Go(func() {
			defer withdrawals.Delete(received.ID)
			defer withdraw()
			l.send(note{ID: received.ID, Decision: debugger(waiting, *received.Hold)})
		})
	})
}

// Close ends a link that is not being served.
func (l *Link) Close() { _ = l.conn.Close() }

// SetBreakpoint holds every message that reaches one of the tap's listeners.
func (l *Link) SetBreakpoint(listener string, on bool) {
	l.send(note{Break: &breakpoint{listener, on}})
}
