package views

import (
	"fmt"
	"strconv"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/catalog"
	"mcploupe/app/connection"
	"mcploupe/app/runs"
	"mcploupe/app/source"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// page is everything that is shown of one entry. Each entry has its own, so that
// switching between entries keeps scroll positions and selections.
type page struct {
	w     *window
	entry *app.Entry
	// client is the entry's, and so nil for a tap or a file.
	client *app.Client
	view   fyne.CanvasObject

	specs   []paneSpec
	panes   map[string]pane
	tabs    *widget.Tabs
	notice  *notice
	profile *notice
	paused  *pausedBar
	log     *logPane
	// body holds a full-height pane, or else withLog, which has aboveLog on top of the event log.
	body, withLog, aboveLog *fyne.Container
}

func newPage(w *window, entry *app.Entry) *page {
	p := &page{
		w:        w,
		entry:    entry,
		client:   entry.Client,
		specs:    paneTable(),
		panes:    map[string]pane{},
		notice:   newNotice(),
		profile:  newNotice(),
		paused:   newPausedBar(w),
		body:     widget.Slot(),
		aboveLog: widget.Slot(),
	}
	p.log = newLogPane(p)
	p.tabs = widget.NewTabs(p.tabChosen)
	p.tabs.Wanted = firstPane(entry)
	p.refreshTabs()
	logSplit := widget.SplitOptions{Name: "log", Default: 0.65, Vertical: true, MinSizes: [2]float32{290, 110}}
	p.withLog = w.split(logSplit, p.aboveLog, p.log.view)
	p.view = widget.Column(0, p.tabs, p.profile.view, p.notice.view, p.paused.view, widget.Grow(p.body))
	return p
}

// firstPane returns "" for a file, whose first pane depends on its records.
func firstPane(entry *app.Entry) string {
	switch {
	case entry.Kind() == source.KindFile:
		return ""
	case entry.Client != nil && entry.Client.Settings.Pane != "":
		return entry.Client.Settings.Pane
	case entry.Kind() == source.KindClient:
		return paneTools
	}
	return paneTimeline
}

func (p *page) spec(name string) paneSpec {
	for _, spec := range p.specs {
		if spec.name == name {
			return spec
		}
	}
	return paneSpec{}
}

// pane returns the pane of the current tab.
func (p *page) pane() pane {
	name := p.tabs.Current()
	if p.panes[name] == nil {
		p.panes[name] = p.spec(name).build(p)
	}
	return p.panes[name]
}

// show goes to a pane, if the entry has it.
func (p *page) show(name string) {
	if p.spec(name).available(p.entry) {
		p.refreshTabs()
		p.tabs.Choose(name)
	}
}

// timeline returns nil until that pane has been shown.
func (p *page) timeline() *timelinePane {
	built, _ := p.panes[paneTimeline].(*timelinePane)
	return built
}

func (p *page) tabChosen() {
	p.w.maximizer.restore()
	if p.client != nil {
		p.client.Settings.Pane = p.tabs.Current()
		p.client.Settings.Save()
	}
	if current, ok := p.pane().(reloadable); ok {
		current.reload()
	}
	p.refresh()
}

func (p *page) refresh() {
	p.refreshTabs()
	p.entry.Findings.Update(p.tabs.Current() == paneProblems)
	p.refreshProfile()
	p.refreshNotice()
	p.followPauses()
	p.paused.refresh(p)
	if !p.hasLogBelow() || p.w.app.Saved.Layout.LogHidden {
		p.w.replace(p.aboveLog)
		p.w.replace(p.body, p.pane().object())
	} else {
		p.w.replace(p.body, p.withLog)
		p.w.replace(p.aboveLog, p.pane().object())
		p.log.refresh()
	}
	p.pane().refresh()
}

// hasLogBelow reports whether the current pane shares its height with the event log, unless that is hidden.
func (p *page) hasLogBelow() bool { return !p.spec(p.tabs.Current()).fullHeight }

func (p *page) refreshTabs() {
	// A file with listeners in it opens on the timeline.
	if p.tabs.Wanted == "" && p.entry.Log.All.State().Traced {
		p.tabs.Wanted = paneTimeline
		p.tabs.Refresh()
	}
	var tabs []widget.Tab
	for _, spec := range p.specs {
		if !spec.available(p.entry) {
			continue
		}
		tab := widget.Tab{Name: spec.name}
		if spec.count != nil && spec.count(p.entry) > 0 {
			tab.Note = strconv.Itoa(spec.count(p.entry))
		}
		tabs = append(tabs, tab)
	}
	p.tabs.Set(tabs...)
}

func (p *page) refreshNotice() {
	if p.client == nil {
		return
	}
	conn := p.client.Connection
	sign := stateSign(conn.State)
	switch conn.State {
	case connection.Connecting:
		text := "Connecting…"
		if conn.Attempt > 1 {
			text = fmt.Sprintf("Connecting, attempt %d of %d…", conn.Attempt, conn.Settings.Target.Retries+1)
		}
		p.notice.set(sign, text, action{"Cancel", conn.Disconnect})
	case connection.Failed:
		details := func() { p.w.showProblem(app.Alert{Problem: conn.Problem, Entry: p.entry}) }
		text := human.Line(conn.Problem.Sentence(), 400)
		p.notice.set(sign, text, action{"Details", details}, action{"Reconnect", conn.Connect})
	case connection.Disconnected:
		p.notice.set(sign, "Disconnected.", action{"Connect", conn.Connect})
	default:
		reloader := p.client.Reloader
		p.notice.set(warningSign, reloader.Skipped(),
			action{"Run once", reloader.RunSkipped}, action{"Always repeat", reloader.AlwaysRepeatSkipped})
	}
}

// showLog goes to a tab on which the event log is visible.
func (p *page) showLog() {
	current := p.tabs.Current()
	if p.client != nil && p.w.app.Saved.Layout.LogHidden {
		p.w.toggleLog()
	}
	switch {
	case current == paneLog || !p.spec(current).fullHeight:
	case p.client == nil:
		p.show(paneLog)
	default:
		p.show(paneTools)
	}
}

func (p *page) searchLog() {
	p.showLog()
	p.log.search()
}

// showNewest makes the log and the timeline follow the call that the user has just made.
func (p *page) showNewest() {
	p.w.maximizer.callStarted()
	p.log.showNewest()
	if timeline := p.timeline(); timeline != nil {
		timeline.showNewest()
	}
}

// shownRuns returns the runs of the current pane, or nil.
func (p *page) shownRuns() *runs.History {
	if current, ok := p.pane().(withRuns); ok {
		return current.runs()
	}
	return nil
}

// cancel cancels the call in view, or else the newest call, or else the attempt to connect.
func (p *page) cancel() {
	if p.client == nil {
		return
	}
	shown := p.shownRuns()
	switch {
	case shown != nil && shown.Running() != nil:
		shown.Running().Cancel()
	case p.client.Runner.Newest() != nil:
		p.client.Runner.Newest().Cancel()
	case p.client.Connection.State == connection.Connecting:
		p.client.Connection.Disconnect()
	}
}

// showItem shows a tool, resource or prompt, with the focus in its first field.
func (p *page) showItem(item *catalog.Item) {
	item.Catalog.SetSearch("")
	item.Catalog.Select(item)
	switch item.Catalog {
	case p.client.Catalogs.Tools:
		p.show(paneTools)
	case p.client.Catalogs.Resources:
		p.show(paneResources)
	default:
		p.show(panePrompts)
	}
	p.pane().(*catalogPane).focusItem()
}

func (p *page) showSavedCall(name string) {
	p.show(paneCalls)
	p.pane().(*callsPane).choose(name)
}

// saveCall offers to save the call whose result is in view.
func (p *page) saveCall() {
	shown := p.shownRuns()
	if shown != nil && canSave(shown.Shown) {
		p.w.showSaveCall(p.client.Calls, "", p.client.Calls.FromRun(shown.Shown), shown.Shown.Result)
	}
}

// editRequest shows a request in the Server pane, ready to be sent.
func (p *page) editRequest(method, params string) {
	p.show(paneServer)
	p.pane().(*serverPane).editRequest(method, params)
}
