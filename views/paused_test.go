package views

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"mcploupe/app/timeline"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/views/widget"
)

// pausingRequests is on the local server, where every tool call pauses.
func pausingRequests(t *testing.T) *user {
	u := onLocalServer(t)
	u.app.Current.Debugger().Add(rule.Spec{Name: "stop", On: capture.EventRequest, When: `$method == "tools/call"`, Break: true})
	return u
}

// pausedEntry waits until the detail pane has a paused message that contains some text.
func (u *user) pausedEntry(text string) (entry *widget.Editor) {
	u.t.Helper()
	u.ui.Until(u.t, "a paused message with "+text, func() bool {
		pane, ok := u.page().pane().(*timelinePane)
		return ok && widget.Walk(pane.detail.view, func(object fyne.CanvasObject) bool {
			entry, _ = object.(*widget.Editor)
			return entry != nil && strings.Contains(entry.Content(), text)
		})
	})
	return entry
}

func (u *user) changePaused(old, replacement string) {
	u.t.Helper()
	entry := u.pausedEntry(old)
	entry.SetText(strings.Replace(entry.Content(), old, replacement, 1))
}

func (u *user) waitForPaused(count int) {
	u.t.Helper()
	u.ui.Until(u.t, "the paused messages", func() bool { return len(u.app.Current.Paused()) == count })
	u.refresh()
}

func (u *user) selectExchange(exchange int64) {
	pane := u.page().timeline()
	pane.selected = timeline.Place{Exchange: exchange, Step: timeline.Whole}
	pane.showSelected()
}

func TestConditionalBreakpointOnAResponseShowsThatResponse(t *testing.T) {
	u := onLocalServer(t)
	u.app.Current.Debugger().Add(rule.Spec{Name: "watch", On: capture.EventResponse, Log: ".id"})
	u.selectListener("watch")
	u.focus(u.page().timeline().editor.breakpoint.condition)
	u.write(`.result.content[0].text == "stop"`)
	u.page().show(paneTools)
	u.callEcho("go on")
	u.callEcho("stop")
	u.sees("Paused tools/call", "at watch, on Response")
	mcptest.Contains(t, u.pausedEntry(`"result"`).Content(), `"text": "stop"`)
	u.sees("Edit the message here")
	u.waitForPaused(1)

	u.changePaused(`"stop"`, `"canned`)
	u.key(fyne.KeyF8)
	u.sees("Still paused: fix the JSON.", "Invalid JSON")
	u.waitForPaused(1)
	u.changePaused(`"canned`, `"canned"`)
	u.key(fyne.KeyF8)
	u.waitForPaused(0)
	u.page().show(paneServer)
	u.sees("canned")
}

func TestEachPausedMessageKeepsItsEdit(t *testing.T) {
	u := pausingRequests(t)
	u.callEcho("first")
	u.changePaused("first", "one")
	u.callEcho("second")
	u.waitForPaused(2)
	u.pausedEntry("one")
	all := u.app.Current.Paused()
	u.selectExchange(all[1].Exchange)
	u.changePaused("second", "two")
	u.selectExchange(all[0].Exchange)
	u.pausedEntry("one")

	u.key(fyne.KeyF10)
	u.sees("at audit")
	mcptest.Contains(t, u.currentPaused().Message, `"one"`)
	u.key(fyne.KeyF8)
	u.pausedEntry("two")
}

func TestEditOfACancelledMessageIsOffered(t *testing.T) {
	u := pausingRequests(t)
	u.callEcho("first")
	u.changePaused("first", "precious")
	u.page().cancel()
	u.sees("Your edit was not sent")
	u.press("Copy edit")
	mcptest.Contains(t, fyne.CurrentApp().Clipboard().Content(), "precious")
}

func TestRespondAnswersWithoutTheServer(t *testing.T) {
	u := pausingRequests(t)
	u.callEcho("hello")
	u.press("Respond…")
	result := u.native.Canvas().Focused().(*widget.Editor)
	result.SetText(strings.Replace(result.Content(), `""`, `"canned`, 1))
	u.press("Send response")
	u.waitForPaused(1)
	u.press("Stay paused")

	u.jump("Respond to paused request")
	result = u.native.Canvas().Focused().(*widget.Editor)
	result.SetText(strings.Replace(result.Content(), `"canned`, `"canned"`, 1))
	u.press("Send response")
	u.waitForPaused(0)
	u.page().show(paneServer)
	u.sees("canned")
}

func TestStepToTheResponseSendsTheEdit(t *testing.T) {
	u := pausingRequests(t)
	u.callEcho("hello")
	u.changePaused("hello", "edited")
	u.press("Step to response")
	mcptest.Contains(t, u.pausedEntry(`"result"`).Content(), `"text": "edited"`)
}

func TestContinueAllLeavesOnlyAnInvalidEdit(t *testing.T) {
	u := pausingRequests(t)
	u.callEcho("first")
	u.changePaused(`"first"`, "broken")
	u.callEcho("second")
	u.callEcho("third")
	u.waitForPaused(3)
	u.press("Continue all")
	u.waitForPaused(1)
	u.sees("Still paused: ")
	u.pausedEntry("broken")
}
