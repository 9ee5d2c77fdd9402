// Package apps keeps the open MCP Apps of one server in step with its runs and restarts.
package apps

import (
	"encoding/json"
	"sync"

	"mcploupe/app/apphost"
	"mcploupe/app/catalog"
	"mcploupe/app/connection"
	"mcploupe/app/listing"
	"mcploupe/app/request"
	"mcploupe/app/runs"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/core/appmeta"
)

// Set has at most one open app for each tool.
type Set struct {
	ui           *ui.Thread
	connection   *connection.Connection
	store        *capture.Store
	open         map[string]*app
	toolsChanged ui.Latest
	// closing counts the apps that may still write to the capture.
	closing sync.WaitGroup
}

type app struct {
	host *apphost.Host
	// call is the tool's latest run, as its view gets it. Both are nil until that is sent.
	run  *runs.Run
	call *apphost.Call
}

// New returns an empty set.
func New(thread *ui.Thread, conn *connection.Connection, runner *runs.Runner, store *capture.Store) *Set {
	s := &Set{ui: thread, connection: conn, store: store, open: map[string]*app{}}
	conn.Observe(s)
	runner.OnSent = s.sent
	runner.OnEnded = s.ended
	return s
}

// HasView reports whether an item is a tool with a view.
func HasView(item *catalog.Item) bool {
	return item.Kind == listing.Tool && appmeta.ReadTool(item.Raw).View() != ""
}

// URL returns the host page of an item's app, or "" if that is not open.
func (s *Set) URL(item *catalog.Item) string {
	if opened := s.open[item.Key]; opened != nil && item.Kind == listing.Tool {
		return opened.host.URL
	}
	return ""
}

// Open starts to host a tool's view, which shows the tool's runs from then on.
func (s *Set) Open(item *catalog.Item) error {
	if s.open[item.Key] != nil {
		return nil
	}
	host, err := apphost.Start(apphost.Config{Tool: item.Key, Capture: s.store, Secrets: s.connection.Settings.Secrets})
	if err != nil {
		return err
	}
	s.open[item.Key] = &app{host: host}
	return nil
}

// Close closes a tool's app in the background.
func (s *Set) Close(tool string) {
	if opened := s.open[tool]; opened != nil {
		delete(s.open, tool)
		s.closing.Go(opened.host.Close)
	}
}

// CloseAll closes every app. The function that it returns waits until their ports are free.
func (s *Set) CloseAll() (wait func()) {
	for tool := range s.open {
		s.Close(tool)
	}
	return s.closing.Wait
}

func (s *Set) sent(run *runs.Run) {
	opened := s.open[run.Request.Name]
	if opened == nil || run.Request.Method != schema.MethodCallTool {
		return
	}
	opened.run = run
	opened.call = apphost.NewCall(run.Request.Arguments)
	opened.host.Show(s.connection.Link().Client, opened.call)
}

func (s *Set) ended(run *runs.Run, reply request.Reply) {
	opened := s.open[run.Request.Name]
	switch {
	case opened == nil || opened.run != run:
	case run.Problem != nil:
		opened.call.Finish(nil, apphost.NoResult(run.Cancelled()))
	default:
		opened.call.Finish(reply.Raw, "")
	}
}

// Connected reloads each view from the restarted server. The tool is not called again, since it may have effects.
func (s *Set) Connected(bool) {
	for _, opened := range s.open {
		if opened.call != nil {
			opened.host.Show(s.connection.Link().Client, opened.call)
		}
	}
}

// Notified implements connection.Observer.
func (s *Set) Notified(method string, _ json.RawMessage) {
	if method != schema.NotifyToolsChanged {
		return
	}
	s.ui.PostLatest(&s.toolsChanged, func() {
		for _, opened := range s.open {
			opened.host.ToolsChanged()
		}
	})
}

// SubscriptionEnded implements connection.Observer.
func (s *Set) SubscriptionEnded(string) {}
