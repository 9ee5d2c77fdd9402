package views

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/app/ui"
	"mcploupe/core/capture"
	"mcploupe/core/event/rule"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// listenerEditor edits a rule, and previews it on the selected message as it is typed.
// For any other listener it shows where that is defined.
type listenerEditor struct {
	page   *page
	detail *detailView
	view   fyne.CanvasObject
	// onSelect is called when the editor itself changes which listener it shows.
	onSelect func()

	// name is the listener that is shown. It is "" for a new listener, and for none.
	name     string
	listener debugger.Listener
	editing  bool
	// saved is the draft as the file has it, and base the draft from which the edit began.
	saved, base  debugger.Draft
	kept         []*keptDraft
	previewing   bool
	previewAgain bool

	slot, footer              *fyne.Container
	keptRow                   *fyne.Container
	form                      *ruleForm
	info                      *listenerInfo
	breakpoint                *breakpointRow
	verdict                   *widget.Text
	apply, send               *widget.Button
	conflict                  *widget.Text
	keptButton, discardButton *widget.Button
}

func newListenerEditor(page *page, detail *detailView) *listenerEditor {
	e := &listenerEditor{page: page, detail: detail, slot: widget.Slot(), verdict: newNote(), conflict: newNote()}
	detail.onTrace = e.preview
	e.kept = page.w.drafts[listenersPath(page)]
	delete(page.w.drafts, listenersPath(page))
	e.form = newRuleForm(page.w, e.preview)
	e.info = newListenerInfo(page.w)
	e.breakpoint = newBreakpointRow(page)
	e.apply = widget.NewButton("Apply", widget.Primary, func() { e.save() })
	e.send = widget.NewButton("Replay request", widget.Plain, e.applyAndSend).WithHint(shortcutText("Enter"))
	e.send.SetTip("Apply any edit, and send the selected request again")
	e.discardButton = widget.NewButton("Discard", widget.Plain, e.discard).WithTip("Drop the edit that has not been applied")
	e.keptButton = widget.NewMenuButton("", widget.Link, e.keptMenu).WithTip("Return to an edit of another listener")
	buttons := widget.Row(widget.Gap, e.apply, e.discardButton, e.send)
	e.keptRow = widget.Row(0, e.keptButton, widget.Spacer())
	e.footer = widget.Pad(5, 12, widget.Column(4, e.keptRow, e.conflict, e.verdict, e.breakpoint.view, buttons))
	e.view = widget.Column(0, widget.Grow(e.slot), e.footer)
	return e
}

// edited reports whether there are changes that have not been applied.
func (e *listenerEditor) edited() bool { return e.editing && e.form.draft != e.saved }

// show shows a listener that the user chose, with any edit of it that has not been applied.
func (e *listenerEditor) show(listener debugger.Listener) {
	e.keepDraft()
	e.load(listener)
	at := slices.IndexFunc(e.kept, func(kept *keptDraft) bool { return kept.name == listener.Name })
	if at >= 0 && listener.Name != "" {
		e.restoreDraft(e.kept[at])
	}
	e.preview()
}

// load shows a listener as it is in the file.
func (e *listenerEditor) load(listener debugger.Listener) {
	e.name = listener.Name
	e.saved = debugger.Draft{}
	e.listener = listener
	e.editing = listener.Rule != nil
	if e.editing {
		e.saved = debugger.DraftOf(listener.Rule.Spec)
		e.base = e.saved
		e.form.show(e.saved)
	}
}

// follow shows the listener of the timeline's selected line, unless that would lose an edit.
func (e *listenerEditor) follow(name string) {
	listeners := e.page.entry.Listeners()
	at := debugger.Index(listeners, name)
	if at >= 0 && !e.edited() {
		e.show(listeners[at])
		e.onSelect()
	}
}

func (e *listenerEditor) add() {
	e.keepDraft()
	e.load(debugger.Listener{})
	e.editing = true
	e.base = debugger.Draft{Name: e.page.entry.Debugger().UnusedName(), On: capture.EventRequest}
	e.form.show(e.base)
	e.preview()
	e.onSelect()
	e.page.w.focus(e.form.conditionEntry())
}

// sync takes in changes to the file, unless the user has unapplied changes.
func (e *listenerEditor) sync(listeners []debugger.Listener) {
	at := debugger.Index(listeners, e.name)
	switch {
	case at >= 0 && listeners[at].Rule != e.listener.Rule && !e.edited():
		e.show(listeners[at])
	case at >= 0:
		if reloaded := listeners[at].Rule; reloaded != nil && reloaded != e.listener.Rule {
			e.saved = debugger.DraftOf(reloaded.Spec)
		}
		e.listener = listeners[at]
	case e.edited():
		// It is not in the file, and Apply adds it.
		e.name = ""
		e.listener = debugger.Listener{}
		e.saved = debugger.Draft{}
	case e.name != "":
		e.show(debugger.Listener{})
	}
}

func (e *listenerEditor) refresh(listeners []debugger.Listener) {
	e.sync(listeners)
	live := e.page.entry.Debugger() != nil
	widget.SetVisible(e.footer, live && (e.editing || e.name != "" || len(e.kept) > 0))
	e.refreshDrafts()
	widget.SetVisible(e.apply, e.editing)
	widget.SetVisible(e.send, e.detail.canSend())
	e.breakpoint.show(e.listener)
	if e.editing {
		e.page.w.replace(e.slot, e.form.view)
		return
	}
	switch {
	case len(listeners) == 0:
		e.info.showHint("A listener can log, change, delay, answer or pause messages. There are none here yet.")
	case e.name == "":
		e.info.showHint("Select a listener to see where it is defined, and to set a breakpoint.")
	default:
		e.info.show(e.listener)
	}
	e.page.w.replace(e.slot, e.info.view)
}

// preview runs one preview at a time in the background, since an expression may take a second.
func (e *listenerEditor) preview() {
	if e.previewing {
		e.previewAgain = true
		return
	}
	e.previewing = true
	e.previewAgain = false
	draft := e.form.draft
	trace := e.detail.trace
	editing := e.editing
	try := func() debugger.Preview {
		if !editing {
			return debugger.Preview{}
		}
		return draft.Preview(context.Background(), trace)
	}
	ui.Background(e.page.w.app.UI, try, func(preview debugger.Preview) {
		e.previewing = false
		if e.previewAgain {
			e.preview()
			return
		}
		e.showPreview(preview)
	})
}

func (e *listenerEditor) showPreview(preview debugger.Preview) {
	if e.edited() {
		e.detail.setPreview(preview.Changes)
		preview.Text += " Not applied yet."
	} else {
		e.detail.setPreview(nil)
	}
	e.verdict.Set(human.Cut(preview.Text, 400), verdictColor(preview.Verdict))
}

// save writes the draft to the file, which also enables the listener. It reports whether that succeeded.
func (e *listenerEditor) save() bool {
	var old rule.Spec
	if e.listener.Rule != nil {
		old = e.listener.Rule.Spec
	}
	old.Enabled = nil
	compiled, err := e.form.draft.Compile(old)
	if err == nil {
		err = e.page.entry.Debugger().Save(e.name, &compiled.Spec)
	}
	if err != nil {
		e.verdict.Set(human.Ended("Not applied: "+human.Cut(err.Error(), 400)), widget.Danger)
		return false
	}
	e.name = compiled.Name
	e.saved = e.form.draft
	e.base = e.saved
	e.preview()
	return true
}

func (e *listenerEditor) applyAndSend() {
	if e.edited() {
		saved := e.save()
		if !saved {
			return
		}
	}
	e.detail.sendAgain()
}
