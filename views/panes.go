package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/runs"
)

// The names of the panes that other code goes to. They are stored in the workspace, so they do not change.
const (
	paneServer    = "Server"
	paneTools     = "Tools"
	paneResources = "Resources"
	panePrompts   = "Prompts"
	paneSkills    = "Skills"
	paneFeeds     = "Event feeds"
	paneLog       = "Event log"
	paneTimeline  = "Timeline"
	paneCalls     = "Saved calls"
	paneProblems  = "Problems"
	paneSignIn    = "Authorization"
)

// paneSpec is a row of paneTable.
type paneSpec struct {
	name string
	// key opens the pane with Ctrl. It may be empty.
	key fyne.KeyName
	// available says whether an entry has the pane.
	available func(*app.Entry) bool
	// build is called when the pane is first shown.
	build func(*page) pane
	// count, if set, gives the number beside the tab's name.
	count func(*app.Entry) int
	// fullHeight hides the event log, which is otherwise below the pane.
	fullHeight bool
}

// paneTable lists the panes in the order of their tabs. A new pane is a file and a row here.
func paneTable() []paneSpec {
	return []paneSpec{
		{name: paneServer, key: fyne.Key1, available: hasClient, build: newServerPane},
		{name: paneTools, key: fyne.Key2, available: hasClient, build: toolsOf.build, count: toolsOf.count},
		{name: paneResources, key: fyne.Key3, available: hasClient, build: resourcesOf.build, count: resourcesOf.count},
		{name: panePrompts, key: fyne.Key4, available: hasClient, build: promptsOf.build, count: promptsOf.count},
		{name: paneSkills, available: hasSkills, build: newSkillsPane, count: skillsOf.count},
		{name: paneFeeds, available: hasEvents, build: newFeedsPane, count: eventsOf.count},
		{name: paneLog, available: hasNoClient, build: sharedLogPane, fullHeight: true},
		{name: paneTimeline, key: fyne.Key5, available: always, build: newTimelinePane, fullHeight: true},
		{name: paneProblems, key: fyne.Key6, available: always, build: newProblemsPane, count: countProblems},
		{name: paneCalls, key: fyne.Key7, available: hasClient, build: newCallsPane, count: countCalls},
		{name: paneSignIn, key: fyne.Key8, available: hasSignIn, build: newSignInPane, fullHeight: true},
	}
}

func always(*app.Entry) bool            { return true }
func hasClient(entry *app.Entry) bool   { return entry.Client != nil }
func hasNoClient(entry *app.Entry) bool { return entry.Client == nil }

// pane is the content of a tab. It may also implement any of the interfaces below.
type pane interface {
	object() fyne.CanvasObject
	// refresh brings the pane in line with the model. It is called often, so it does nothing if nothing changed.
	refresh()
}

// runnable is a pane that acts on Ctrl+Enter.
type runnable interface{ run() }

// searchable is a pane that acts on Ctrl+F.
type searchable interface{ search() }

// withRuns is a pane that shows a call, which Esc cancels and Ctrl+D saves. The history may be nil.
type withRuns interface{ runs() *runs.History }

// reloadable is a pane that reloads when the user goes to its tab.
type reloadable interface{ reload() }
