package source

import (
	"cmp"
	"errors"
	"time"

	"mcploupe/app/connection"
	"mcploupe/app/debugger"
	"mcploupe/app/home"
	"mcploupe/app/taplink"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
)

// tapInterval is how often new taps are looked for.
const tapInterval = 400 * time.Millisecond

// Tap is another process that writes the capture: `mcploupe tap` or `mcploupe trace`.
type Tap struct {
	// Ended says that the tap's process is gone.
	Ended bool
	// OnEnd is called when Ended becomes true.
	OnEnd func()

	info     taplink.Info
	link     *taplink.Link
	debugger *debugger.Debugger
}

// WatchTaps calls found on the UI thread for each tap that runs now or starts later.
// Found takes over the capture, and must close it.
func WatchTaps(thread *ui.Thread, dir home.Dir, found func(*Tap, *capture.Store)) {
	thread.Go(func() {
		seen := map[string]bool{}
		ticker := time.NewTicker(tapInterval)
		defer ticker.Stop()
		for {
			for _, info := range taplink.Running(string(dir)) {
				if !seen[info.Socket] {
					seen[info.Socket] = true
					thread.Go(func() { attach(thread, info, found) })
				}
			}
			select {
			case <-ticker.C:
			case <-thread.Context().Done():
				return
			}
		}
	})
}

// attach runs off the UI thread, for as long as the tap is shown live.
func attach(thread *ui.Thread, info taplink.Info, found func(*Tap, *capture.Store)) {
	link, err := taplink.Attach(info)
	if err != nil {
		return // the tap has ended
	}
	defer link.Close()
	store, err := capture.Open(info.Capture)
	if err != nil {
		thread.Post(func() { thread.Report("Could not show the tap on "+info.Name, err) })
		return
	}

	link.OnReplayError = func(reason string) {
		thread.Post(func() { thread.Report("Could not replay the request", errors.New(reason)) })
	}
	link.OnRestartError = func(reason string) {
		thread.Post(func() { thread.Report("Could not restart the server", errors.New(reason)) })
	}
	tap := &Tap{info: info, link: link, OnEnd: func() {}}
	shown := make(chan struct{})
	thread.Post(func() {
		tap.debugger = debugger.New(thread, new(dispatch.Table), info.Listeners, link)
		found(tap, store)
		close(shown)
	})
	select {
	case <-shown:
	case <-thread.Context().Done():
		_ = store.Close() // it was only read
		return
	}

	link.Serve(tap.debugger.Context(), tap.debugger.Wait)
	thread.Post(func() {
		tap.Ended = true
		tap.OnEnd()
	})
}

// URL is where the tap listens, or "" if its client is on stdio.
func (t *Tap) URL() string { return t.info.URL }

// CanReplay is false once the tap has ended, and for `mcploupe trace`, which forwards no traffic.
func (t *Tap) CanReplay() bool { return !t.Ended && (t.info.Replays || t.info.URL != "") }

// Replay sends a request again, in the session of the tap's client on stdio.
func (t *Tap) Replay(request []byte) { t.link.Replay(request) }

// CanRestart reports whether the tap still runs, and starts its server itself.
func (t *Tap) CanRestart() bool { return !t.Ended && t.info.Restarts }

// Restart restarts the server. The client keeps its session.
func (t *Tap) Restart() { t.link.Restart() }

// Kind implements Source.
func (*Tap) Kind() Kind { return KindTap }

// Name implements Source.
func (t *Tap) Name() string {
	if t.info.Agent {
		return "Agent: " + human.Line(t.info.Name, 80)
	}
	return human.Line(t.info.Name, 80)
}

// Line implements Source.
func (t *Tap) Line() string { return t.info.Line }

// State implements Source.
func (t *Tap) State() connection.State {
	if t.Ended {
		return Recorded
	}
	return connection.Connected
}

// Status implements Source.
func (t *Tap) Status() string {
	forwards := t.info.Listeners != ""
	switch {
	case t.Ended && t.info.Agent:
		return joinStatus(t.Name(), "the agent has disconnected")
	case t.info.Agent:
		return joinStatus(t.Name(), "driven by a coding agent, through mcploupe mcp")
	case t.Ended && forwards:
		return joinStatus(t.Name(), "the tap has ended")
	case t.Ended:
		return joinStatus(t.Name(), "the server has ended")
	case !forwards:
		return joinStatus(t.Name(), "run by mcploupe trace")
	}
	return joinStatus(t.Name(), "tap on "+cmp.Or(t.info.URL, "stdio"))
}

// Debugger implements Source.
func (t *Tap) Debugger() *debugger.Debugger { return t.debugger }

// Close implements Source. The tap itself keeps running.
func (t *Tap) Close() (wait func()) {
	t.debugger.Close()
	return func() {}
}
