package app

import (
	"net/url"

	"mcploupe/app/connection"
	"mcploupe/app/eventlog"
	"mcploupe/app/source"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/network"
	"mcploupe/internal/core/tracer"
)

// CanTrace reports whether the window starts the server's process, and so can trace it.
func (e *Entry) CanTrace() bool {
	return e.Kind() == source.KindClient && e.Client.Settings.Target.Command != ""
}

// Tracing returns the state of tracing. It is empty once the user has switched tracing off.
func (e *Entry) Tracing() eventlog.Tracing {
	if e.Client != nil && e.Debugger() == nil {
		return eventlog.Tracing{}
	}
	return e.Log.Tracing()
}

// TracingNotice says why the timeline lacks listeners. Fix is nil unless a button can change that.
type TracingNotice struct {
	Text, Button string
	Fix          func()
}

// TracingNotice returns an empty notice if tracing is off, or works.
func (a *App) TracingNotice(entry *Entry) TracingNotice {
	tracing := entry.Tracing()
	switch {
	case !tracing.On:
		return TracingNotice{}
	case tracing.Problem != "":
		return TracingNotice{Text: tracing.Problem}
	case tracing.Reconnect != "":
		return a.reconnectNotice(entry)
	case tracing.SDK != "" || entry.State() == connection.Connecting:
		return TracingNotice{}
	case entry.Kind() == source.KindTap && entry.Log.All.State().LastRequest == 0:
		return TracingNotice{Text: "No adapter has attached yet. A PHP server attaches at its first request. " +
			human.Ended(tracer.Requirements)}
	}
	return TracingNotice{Text: "Nothing is traced: " + tracer.NotAttached + ". " + human.Ended(tracer.Requirements)}
}

// reconnectNotice offers another protocol version for the entry's own connection,
// or under `mcploupe trace` for the window's connections that may lead to that server.
func (a *App) reconnectNotice(entry *Entry) TracingNotice {
	tracing := entry.Log.Tracing()
	candidates := a.loopbackConnections()
	if entry.Client != nil {
		candidates = []*connection.Connection{entry.Client.Connection}
	}
	var affected []*connection.Connection
	for _, conn := range candidates {
		if conn.Info.Revision != tracing.Reconnect && conn.Info.Revision.Stateless() {
			affected = append(affected, conn)
		}
	}
	if len(affected) != 1 {
		return TracingNotice{Text: tracing.Why + " Set the client's protocol version to " + string(tracing.Reconnect) + "."}
	}
	return TracingNotice{
		Text:   tracing.Why,
		Button: "Reconnect with " + string(tracing.Reconnect),
		Fix:    func() { affected[0].PinProtocolVersion(tracing.Reconnect) },
	}
}

// loopbackConnections returns the live connections to a URL on this computer.
func (a *App) loopbackConnections() []*connection.Connection {
	var found []*connection.Connection
	for _, entry := range a.Entries {
		if entry.Client == nil || entry.State() != connection.Connected {
			continue
		}
		address, err := url.Parse(entry.Client.Settings.Target.URL)
		if err == nil && network.IsLoopback(address.Hostname()) {
			found = append(found, entry.Client.Connection)
		}
	}
	return found
}

// pauseLocalTimeouts is called when a tap or `mcploupe trace` pauses a message, which may be one that the window sent.
func (a *App) pauseLocalTimeouts() (resume func()) {
	var resumes []func()
	for _, conn := range a.loopbackConnections() {
		resumes = append(resumes, conn.Link().Client.PauseTimeouts())
	}
	return func() {
		for _, resume := range resumes {
			resume()
		}
	}
}
