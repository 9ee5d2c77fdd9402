package views

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/eventlog"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/dispatch"
	"mcploupe/views/widget"
)

// listenerEditor edits a rule, and tries it on the selected message as it is
// typed. Of any other listener it says where that was defined.
type listenerEditor struct {
	page   *serverPage
	detail *detailView
	view   fyne.CanvasObject

	// name is the listener that is shown. It is "" for a new one, and for none.
	name     string
	listener app.Listener
	editing  bool
	// saved is the draft as the file has it.
	draft, saved app.Draft
	// trying is set while a trial runs, and again if the draft has changed meanwhile.
	trying, again bool

	slot, foot              *fyne.Container
	form                    fyne.CanvasObject
	about, verdict          *widget.Text
	aboutPage               fyne.CanvasObject
	entries                 map[*string]*widget.Entry
	on, holds               *widget.Button
	apply, send, breakpoint *widget.Button
}

func newListenerEditor(page *serverPage, detail *detailView) *listenerEditor {
	e := &listenerEditor{
		page: page, detail: detail, slot: widget.Slot(), entries: map[*string]*widget.Entry{},
		about: widget.NewText("", widget.Style{}), verdict: widget.NewText("", widget.Style{Size: 12}),
	}
	detail.onTrace = e.try
	e.form, e.aboutPage = widget.Scroll(widget.Pad(widget.Gap, 12, e.fields())), widget.Column(0, widget.Pad(12, 12, e.about))
	e.apply = widget.NewButton("Apply", widget.Primary, func() { e.save() })
	e.send = widget.NewButton("Send this request again", widget.Plain, e.applyAndSend).WithHint(shortcutText("Enter"))
	e.breakpoint = widget.NewButton("Break here", widget.Check, func() { page.server.Debugger.SetBreak(e.name, !e.listener.Break) })
	e.foot = widget.Pad(5, 12, widget.Column(4, e.verdict, widget.Row(widget.Gap, e.apply, e.send, e.breakpoint)))
	e.view = widget.Column(0, widget.Grow(e.slot), e.foot)
	return e
}

func (e *listenerEditor) fields() fyne.CanvasObject {
	entry := func(value *string, placeholder string) *widget.Entry {
		e.entries[value] = widget.NewEntry(placeholder, func(text string) {
			*value = text
			e.try()
		})
		return e.entries[value]
	}
	label := func(text string) fyne.CanvasObject {
		return widget.NewLabel(widget.Styled(text, widget.Secondary)).FitText()
	}
	line := func(name string, objects ...fyne.CanvasObject) fyne.CanvasObject {
		return widget.Row(6, append([]fyne.CanvasObject{widget.WithMinSize(42, 0, label(name))}, objects...)...)
	}
	e.on = widget.NewMenuButton("", widget.Field, func() (items []*fyne.MenuItem) {
		for _, event := range dispatch.Events() {
			items = append(items, fyne.NewMenuItem(eventlog.EventTitle(event), func() {
				e.draft.On = event
				e.fill()
			}))
		}
		return items
	})
	e.holds = widget.NewButton("Hold", widget.Check, func() {
		e.draft.Break = !e.draft.Break
		e.fill()
	})
	draft := &e.draft
	return widget.Column(4,
		line("Name", widget.Grow(entry(&draft.Name, "")), label("on"), widget.WithMinSize(140, 0, e.on), label("priority"), widget.WithMinSize(52, 0, entry(&draft.Priority, "0"))),
		line("When", widget.Grow(entry(&draft.When, `always; or jq, such as $method == "tools/call"`).Mono().Lines(1, 4))),
		line("Set", widget.Grow(entry(&draft.Set, `jq, such as .params.arguments.a += 1`).Mono().Lines(1, 6))),
		line("Log", widget.Grow(entry(&draft.Log, "jq, such as .params").Mono()), label("delay"), widget.WithMinSize(72, 0, entry(&draft.Delay, "250ms")), e.holds),
		line("Fail", widget.WithMinSize(72, 0, entry(&draft.FailCode, "code")), widget.Grow(entry(&draft.FailMessage, "message"))))
}

func (e *listenerEditor) edited() bool { return e.editing && e.draft != e.saved }

// edit shows a listener that the user chose.
func (e *listenerEditor) edit(listener app.Listener) {
	e.name, e.listener, e.editing = listener.Name, listener, listener.Rule != nil
	if e.editing {
		e.saved = app.DraftOf(listener.Rule.Spec)
		e.draft = e.saved
	}
	e.fill()
}

// follow shows the listener of the selected line, unless that would lose an edit.
func (e *listenerEditor) follow(name string) {
	listeners := e.page.server.Listeners()
	if at := slices.IndexFunc(listeners, func(listener app.Listener) bool { return listener.Name == name }); at >= 0 && !e.edited() {
		e.edit(listeners[at])
		e.page.timeline.listeners.refresh()
	}
}

func (e *listenerEditor) add() {
	e.name, e.listener, e.editing, e.saved = "", app.Listener{}, true, app.Draft{}
	e.draft = app.Draft{Name: e.page.server.Debugger.FreshName(), On: capture.EventRequest}
	e.fill()
	e.page.timeline.listeners.refresh()
	e.page.w.focus(e.entries[&e.draft.When])
}

// refresh takes in changes to the file, unless the user has changes of their own.
func (e *listenerEditor) refresh(listeners []app.Listener) {
	switch at := slices.IndexFunc(listeners, func(listener app.Listener) bool { return listener.Name == e.name }); {
	case at >= 0 && listeners[at].Rule != e.listener.Rule && !e.edited():
		e.edit(listeners[at])
	case at >= 0:
		e.listener = listeners[at]
	case e.edited():
		e.name = "" // it was removed, and applying adds it again
	case e.name != "":
		e.edit(app.Listener{})
	}
	live := e.page.server.Debugger != nil
	widget.SetVisible(e.foot, live && (e.editing || e.name != ""))
	widget.SetVisible(e.apply, e.editing)
	widget.SetVisible(e.breakpoint, e.name != "")
	widget.SetVisible(e.send, e.detail.detail.Request != nil && e.page.server.State != app.Recorded)
	e.breakpoint.Set(e.breakpoint.Text, e.listener.Break)
	if e.editing {
		e.page.w.replace(e.slot, e.form)
		return
	}
	about := "Select a listener, in the list or in an exchange, to see it here."
	if e.name != "" {
		about = fmt.Sprintf("%s has priority %d, and is defined at %s.\n\nSo far: %s, %s, %s.", e.name, e.listener.Priority, e.listener.Source,
			human.Count(e.listener.Runs, "run"), human.Count(e.listener.Changes, "change"), human.Count(e.listener.Failures, "failure"))
	}
	e.about.Set(about, map[bool]widget.Color{true: widget.Muted, false: widget.Foreground}[e.name == ""])
	e.page.w.replace(e.slot, e.aboutPage)
}

// fill puts the draft into the controls.
func (e *listenerEditor) fill() {
	for value, entry := range e.entries {
		entry.SetTextSilently(*value)
	}
	e.on.Set(eventlog.EventTitle(e.draft.On), true)
	e.holds.Set(e.holds.Text, e.draft.Break)
	e.try()
}

// try runs one trial at a time in the background, since an expression may take a second.
func (e *listenerEditor) try() {
	if e.again = e.trying; e.trying {
		return
	}
	draft, trace, editing := e.draft, e.detail.trace, e.editing
	e.trying = true
	app.Background(e.page.w.app, func() (verdict app.Verdict) {
		if editing {
			verdict = draft.Try(context.Background(), trace)
		}
		return verdict
	}, func(verdict app.Verdict) {
		if e.trying = false; e.again {
			e.try()
			return
		}
		e.showVerdict(verdict)
	})
}

func (e *listenerEditor) showVerdict(verdict app.Verdict) {
	if e.edited() {
		e.detail.setPreview(verdict.Changes)
		verdict.Text += " Not applied yet."
	} else {
		e.detail.setPreview(nil)
	}
	e.verdict.Set(human.Cut(verdict.Text, 400), verdictColor(verdict))
}

// save writes the draft to the file. Applying an edit switches the listener on, since that is what it is for.
func (e *listenerEditor) save() bool {
	var old rule.Spec
	if e.listener.Rule != nil {
		old = e.listener.Rule.Spec
	}
	old.Enabled = nil
	compiled, err := e.draft.Compile(old)
	if err == nil {
		err = e.page.server.Debugger.Save(e.name, &compiled.Spec)
	}
	if err != nil {
		e.verdict.Set(human.Ended("Not applied: "+human.Cut(err.Error(), 400)), widget.Danger)
		return false
	}
	e.name, e.saved = compiled.Name, e.draft
	e.try()
	return true
}

func (e *listenerEditor) applyAndSend() {
	if e.page.server.Debugger != nil && e.edited() && !e.save() {
		return
	}
	if e.page.server.State != app.Recorded {
		e.detail.sendAgain()
	}
}
