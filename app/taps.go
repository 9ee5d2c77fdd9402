package app

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"mcploupe/app/taplink"
	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

// tapInterval is how often new taps are looked for.
const tapInterval = 400 * time.Millisecond

// Tap is a process that stands between a real client and a server. Its Server is its capture.
type Tap struct {
	taplink.Info
	Ended bool
}

// WatchTaps has each running tap appear by itself.
func (a *App) WatchTaps() {
	a.running.Go(func() {
		seen := map[string]bool{}
		for tick := time.Tick(tapInterval); a.ctx.Err() == nil; {
			for _, tap := range taplink.Running(string(a.Home)) {
				if !seen[tap.Socket] {
					seen[tap.Socket] = true
					a.running.Go(func() { a.attach(tap) })
				}
			}
			select {
			case <-tick:
			case <-a.ctx.Done():
			}
		}
	})
}

// attach runs off the UI thread for as long as the tap is shown live.
func (a *App) attach(tap taplink.Info) {
	store, err := capture.Open(tap.Capture)
	link, linkErr := taplink.Attach(tap)
	if linkErr != nil {
		_ = store.Close() // the tap has ended
		return
	}
	shown := make(chan *Server, 1)
	a.mail.put(func() {
		if err != nil {
			a.Report("The tap before "+tap.Name+" cannot be shown", err)
			close(shown)
		} else {
			shown <- a.addTap(tap, store, link)
		}
	})
	var server *Server
	select {
	case server = <-shown:
	case <-a.ctx.Done():
	}
	if server == nil {
		link.Close()
		_ = store.Close()
		return
	}
	link.Serve(server.Debugger.ctx, server.Debugger.hold)
	a.mail.put(func() {
		// Its capture stays among the past ones.
		if server.Tap.Ended = true; server != a.Current && !server.closed {
			a.Remove(server)
		}
	})
}

func (a *App) addTap(tap taplink.Info, store *capture.Store, link *taplink.Link) *Server {
	server := a.newServer()
	server.State, server.Name, server.Tap = Recorded, human.Line(tap.Name, 80), &Tap{Info: tap}
	server.follow(store, true)
	server.startDebugger(new(dispatch.Table), tap.Listeners)
	server.Debugger.link = link
	a.Servers = append(a.Servers, server)
	a.announce("A tap is running before " + server.Name)

	// A client that restarts its server starts a new tap, which takes the old one's place.
	if old := a.Current; old != nil && old.Tap != nil && old.Tap.Ended && old.Tap.Line == tap.Line {
		a.Select(server)
		a.Remove(old)
	}
	return server
}

// ownProgram is the commands alone if they are installed beside us, since they start faster.
func ownProgram() string {
	self, _ := os.Executable()
	if commands, err := exec.LookPath(filepath.Join(filepath.Dir(self), "mcploupe-cli")); err == nil {
		return commands
	}
	return cmp.Or(self, "mcploupe")
}

// Replay connects to a stand-in that answers as the server of a capture did.
func (a *App) Replay(recorded *Server) {
	standIn := target.Default()
	standIn.Command, standIn.Args = ownProgram(), []string{"serve", "--replay", recorded.CapturePath()}
	a.Add(standIn)
}
