package views

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/debugger"
	"mcploupe/app/eventlog"
	"mcploupe/internal/core/dispatch"
	"mcploupe/views/widget"
)

// ruleForm has the fields of a listener from the listeners file.
type ruleForm struct {
	w         *window
	view      fyne.CanvasObject
	draft     debugger.Draft
	onChanged func()

	// entries and expressions are by the field of draft that each edits.
	entries      map[*string]*widget.Entry
	expressions  map[*string]*textEditor
	event, pause *widget.Button
}

func newRuleForm(w *window, onChanged func()) *ruleForm {
	f := &ruleForm{w: w, onChanged: onChanged, entries: map[*string]*widget.Entry{}, expressions: map[*string]*textEditor{}}
	draft := &f.draft
	f.event = widget.NewMenuButton("", widget.Field, f.eventMenu)
	f.pause = widget.NewButton("Pause", widget.Check, func() {
		draft.Break = !draft.Break
		f.edited()
	}).WithTip("Pause each message that matches When. This is saved in the listeners file")

	caption := func(text, tip string) fyne.CanvasObject {
		return widget.Tipped(label(text, widget.Secondary).FitText(), tip)
	}
	line := func(name, tip string, controls ...fyne.CanvasObject) fyne.CanvasObject {
		first := widget.WithMinSize(60, 0, caption(name, tip))
		return widget.Row(6, append([]fyne.CanvasObject{first}, controls...)...)
	}
	fields := widget.Column(4,
		line("Name", "The listener's name in the timeline", widget.Grow(f.entry(&draft.Name, "")),
			caption("on", "The event that it listens to"), widget.WithMinSize(140, 0, f.event),
			caption("priority", "Higher priorities run first"), widget.WithMinSize(52, 0, f.entry(&draft.Priority, "0"))),
		line("When", "A jq condition. The listener is skipped unless it is true",
			widget.Grow(f.expression(&draft.When, `always; or jq, such as $method == "tools/call"`))),
		line("Set", "A jq expression whose value replaces the message",
			widget.Grow(f.expression(&draft.Set, `jq, such as .params.arguments.a += 1`))),
		line("Log", "A jq expression whose value is recorded", widget.Grow(f.expression(&draft.Log, "jq, such as .params")),
			caption("delay", "How long to delay the message"), widget.WithMinSize(72, 0, f.entry(&draft.Delay, "250ms")), f.pause),
		line("Respond", "A jq expression whose value is the request's result. The server is not called",
			widget.Grow(f.expression(&draft.Respond, "jq, such as {content: []}"))),
		line("Fail", "Fail the message with this JSON-RPC error",
			widget.WithMinSize(72, 0, f.entry(&draft.FailCode, "code")), widget.Grow(f.entry(&draft.FailMessage, "message"))),
		line("After", "How many matches to pass over first", widget.WithMinSize(72, 0, f.entry(&draft.After, "none")),
			caption("times", "On how many matches to act after that"), widget.WithMinSize(72, 0, f.entry(&draft.Times, "all")),
			widget.Spacer()),
	)
	f.view = widget.Scroll(widget.Pad(widget.Gap, 12, fields))
	return f
}

func (f *ruleForm) entry(value *string, placeholder string) *widget.Entry {
	f.entries[value] = widget.NewEntry(placeholder, func(text string) {
		*value = text
		f.onChanged()
	})
	return f.entries[value]
}

func (f *ruleForm) expression(value *string, placeholder string) fyne.CanvasObject {
	f.expressions[value] = f.w.newJQEditor(placeholder, 1, 6, func(text string) {
		*value = text
		f.onChanged()
	})
	return f.expressions[value].view
}

func (f *ruleForm) conditionEntry() *widget.Editor { return f.expressions[&f.draft.When].Editor }

func (f *ruleForm) eventMenu() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, event := range dispatch.Events() {
		items = append(items, fyne.NewMenuItem(eventlog.EventTitle(event), func() {
			f.draft.On = event
			f.edited()
		}))
	}
	return items
}

func (f *ruleForm) edited() {
	f.show(f.draft)
	f.onChanged()
}

// show fills the controls.
func (f *ruleForm) show(draft debugger.Draft) {
	f.draft = draft
	for value, entry := range f.entries {
		entry.SetTextSilently(*value)
	}
	for value, expression := range f.expressions {
		expression.setTextSilently(*value)
	}
	f.event.Set(eventlog.EventTitle(draft.On), true)
	f.pause.Set(f.pause.Text, draft.Break)
}
