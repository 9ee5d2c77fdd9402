package views

import (
	"fmt"
	"strconv"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

const (
	paneServer    = "Server"
	paneTools     = "Tools"
	paneResources = "Resources"
	panePrompts   = "Prompts"
	paneTimeline  = "Timeline"
	paneProblems  = "Problems"
	paneCalls     = "Saved calls"
	// paneSignIn is a tab only for a server with a URL.
	paneSignIn = "Authorization"
	// paneLog is a tab only for a capture, which has no catalogue to share the room with.
	paneLog = "Event log"
)

// paneNames is in the order of Ctrl+1 and on.
var paneNames = []string{paneServer, paneTools, paneResources, panePrompts, paneTimeline, paneProblems, paneCalls, paneSignIn}

// pane is what a tab of a server shows.
type pane interface {
	object() fyne.CanvasObject
	refresh()
	// run, search and runs are for Ctrl+Enter, Ctrl+F and Esc.
	run()
	search()
	runs() *app.Runs
}

// passivePane is the part of a pane that has nothing to run or search.
type passivePane struct{ view fyne.CanvasObject }

func (p passivePane) object() fyne.CanvasObject { return p.view }
func (passivePane) run()                        {}
func (passivePane) search()                     {}
func (passivePane) runs() *app.Runs             { return nil }

// serverPage is all that is shown of one server. Each has its own, so that
// going to another and back loses no scrolling or selection.
type serverPage struct {
	w      *window
	server *app.Server
	view   fyne.CanvasObject

	tabs     *widget.Tabs
	slot     *fyne.Container
	panes    map[string]pane
	catalogs map[string]*app.Catalog
	log      *logPane
	notice   *notice
	timeline *timelinePane
	held     *holdBar
	// body holds the timeline, or withLog: another pane above the event log.
	body, withLog *fyne.Container
}

func newServerPage(w *window, server *app.Server) *serverPage {
	p := &serverPage{w: w, server: server, slot: widget.Slot(), notice: newNotice()}
	p.log = newLogPane(p)
	p.catalogs = map[string]*app.Catalog{paneTools: server.Tools, paneResources: server.Resources, panePrompts: server.Prompts}
	p.timeline, p.held, p.body = newTimelinePane(p), newHoldBar(w), widget.Slot()
	p.panes = map[string]pane{paneServer: newServerPane(p), paneTimeline: p.timeline, paneLog: p.log, paneSignIn: newSignInPane(p), paneProblems: newProblemsPane(p)}
	if server.State != app.Recorded {
		p.panes[paneCalls] = newCallsPane(p)
	}
	for name, catalog := range p.catalogs {
		p.panes[name] = newCatalogPane(p, catalog)
	}
	p.tabs = widget.NewTabs(p.chosen, paneNames...)
	switch {
	case server.State == app.Recorded:
		if server.Tap != nil {
			p.tabs.Wanted = paneTimeline
		}
	case server.Pane() != "":
		p.tabs.Wanted = server.Pane()
	case server.Local != nil:
		p.tabs.Wanted = paneTimeline
	default:
		p.tabs.Wanted = paneTools
	}
	p.withLog = w.split(widget.SplitOptions{Name: "log", Default: 0.65, Vertical: true, MinSizes: [2]float32{290, 110}}, p.slot, p.log.view)
	p.view = widget.Column(0, p.tabs, p.notice.view, p.held.view, widget.Grow(p.body))
	return p
}

func (p *serverPage) pane() pane { return p.panes[p.tabs.Current()] }

func (p *serverPage) show(name string) { p.tabs.Choose(name) }

func (p *serverPage) chosen() {
	if p.server.KeepPane(p.tabs.Current()); p.tabs.Current() == paneCalls {
		p.server.LoadCalls() // the file may have been edited
	}
	p.refresh()
}

func (p *serverPage) refresh() {
	p.refreshTabs()
	p.server.Check(p.tabs.Current() == paneProblems)
	p.refreshNotice()
	p.held.refresh(p.server)
	if tab := p.tabs.Current(); tab == paneTimeline || tab == paneLog || tab == paneSignIn {
		p.w.replace(p.body, p.pane().object())
	} else {
		p.w.replace(p.body, p.withLog)
		p.w.replace(p.slot, p.pane().object())
		p.log.refresh()
	}
	p.pane().refresh()
}

func (p *serverPage) refreshTabs() {
	server, names := p.server, paneNames
	if server.State == app.Recorded {
		// A server's own capture is best seen as a timeline, unless the user has chosen.
		if names = []string{paneLog, paneTimeline, paneProblems}; p.tabs.Wanted == "" && server.Log.All.State().Traced {
			p.tabs.Wanted = paneTimeline
			p.tabs.Refresh()
		}
	}
	counts := map[string]int{paneProblems: len(server.Problems.Findings), paneCalls: len(server.Calls)}
	for name, catalog := range p.catalogs {
		counts[name] = len(catalog.Items)
	}
	var tabs []widget.Tab
	for _, name := range names {
		tab := widget.Tab{Name: name}
		if counts[name] > 0 {
			tab.Note = strconv.Itoa(counts[name])
		}
		if name != paneSignIn || server.SignIn != nil {
			tabs = append(tabs, tab)
		}
	}
	p.tabs.Set(tabs...)
}

// showLog goes to a tab that has the event log in view.
func (p *serverPage) showLog() {
	if tab := p.tabs.Current(); tab == paneTimeline || tab == paneSignIn {
		p.show(map[bool]string{true: paneLog, false: paneTools}[p.server.State == app.Recorded])
	}
}

func (p *serverPage) searchLog() {
	p.showLog()
	p.log.search()
}

// showNewest has the log and the timeline follow the call that the user has just made.
func (p *serverPage) showNewest() {
	p.log.showNewest()
	p.timeline.showNewest()
}

func (p *serverPage) refreshNotice() {
	server := p.server
	switch server.State {
	case app.Connecting:
		text := "Connecting…"
		if server.Attempt > 1 {
			text = fmt.Sprintf("Connecting, attempt %d of %d…", server.Attempt, server.Target.Retries+1)
		}
		p.notice.set(stateSign(server.State), text, action{"Cancel", server.Disconnect})
	case app.Failed:
		details := func() { p.w.showProblem(app.Alert{Problem: server.Problem, Server: server}) }
		p.notice.set(stateSign(server.State), human.Line(server.Problem.Sentence(), 400), action{"Details", details}, action{"Connect again", server.Connect})
	case app.Disconnected:
		p.notice.set(stateSign(server.State), "Disconnected.", action{"Connect", server.Connect})
	default:
		p.notice.set(widget.Span{}, "")
	}
}

// cancel cancels the call in view, or else the newest, or else the attempt to connect.
func (p *serverPage) cancel() {
	if runs := p.pane().runs(); runs != nil && runs.Running() != nil {
		runs.Running().Cancel()
	} else if run := p.server.NewestRunning(); run != nil {
		run.Cancel()
	} else if p.server.State == app.Connecting {
		p.server.Disconnect()
	}
}

// goTo shows an item, with the focus in its first field.
func (p *serverPage) goTo(item *app.Item) {
	item.Catalog.SetSearch("")
	item.Catalog.Select(item)
	for name, catalog := range p.catalogs {
		if catalog == item.Catalog {
			p.show(name)
			p.panes[name].(*catalogPane).enterItem()
		}
	}
}

func (p *serverPage) showCall(name string) {
	p.show(paneCalls)
	p.panes[paneCalls].(*callsPane).choose(name)
}

// saveCall offers to save the call whose outcome is in view.
func (p *serverPage) saveCall() {
	if runs := p.pane().runs(); runs != nil && canSave(runs.Shown) {
		p.w.showSaveCall(p.server, "", p.server.CallOf(runs.Shown), runs.Shown.Result)
	}
}

// compose shows a request in the Server pane, ready to be sent.
func (p *serverPage) compose(method, params string) {
	p.show(paneServer)
	p.panes[paneServer].(*serverPane).compose(method, params)
}
