package views

import (
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"mcploupe/app/textedit"
	"mcploupe/app/ui"
	"mcploupe/views/widget"
)

const (
	// largeText is the size from which reading all of a text at each keystroke would be felt.
	largeText = 32 << 10
	// checkDelay is the pause in typing after which a large text is checked.
	checkDelay = 400 * time.Millisecond
)

// textEditor is a field for text of any size, with its errors beneath it.
// A small text is reported and checked at each edit. A large one is checked in the background,
// and reported when the user leaves the field or gives a command.
type textEditor struct {
	*widget.Editor
	w    *window
	view *fyne.Container
	// Only JSON has problems and buttons.
	problems  *widget.Text
	buttons   *fyne.Container
	goToError *widget.Button

	onChanged func(string)
	check     textedit.Check
	// inLargeValue says that the text is a part of a large value, all of which onChanged reads.
	inLargeValue bool
	// edits counts the changes, so that the result of checking an older text is dropped.
	edits      int
	unreported bool
}

// newEditor returns a field for text that is not checked.
func (w *window) newEditor(placeholder string, syntax widget.Syntax, minRows, maxRows int, onChanged func(string)) *textEditor {
	e := &textEditor{Editor: widget.NewEditor(placeholder, syntax, minRows, maxRows), w: w, onChanged: onChanged}
	e.OnEdited = e.edited
	e.OnLeave = e.report
	e.view = e.View
	return e
}

// newJQEditor underlines a syntax error. Its owner says what the expression does, or why it fails.
func (w *window) newJQEditor(placeholder string, minRows, maxRows int, onChanged func(string)) *textEditor {
	e := w.newEditor(placeholder, widget.Monospace, minRows, maxRows, onChanged)
	e.check = textedit.CheckJQ
	return e
}

func (w *window) newJSONEditor(placeholder string, minRows, maxRows int, onChanged func(string)) *textEditor {
	e := w.newEditor(placeholder, widget.JSON, minRows, maxRows, onChanged)
	e.check = textedit.CheckJSON
	e.problems = newNote()
	e.goToError = widget.NewButton("Go to error", widget.Link, e.selectFirstMark)
	e.goToError.Hide()
	format := widget.NewButton("Format", widget.Link, e.format).WithTip("Indent the JSON")
	e.buttons = widget.Row(4, e.goToError.Untabbable(), format.Untabbable())
	e.view = widget.Column(2, widget.Grow(e.View), e.problems, widget.Row(0, widget.Spacer(), e.buttons))
	return e
}

// withFooter returns a view of a JSON editor that also has a status and a button of its owner.
func (e *textEditor) withFooter(status, button fyne.CanvasObject) fyne.CanvasObject {
	footer := widget.Row(4, widget.Grow(widget.Column(0, status)), e.buttons, button)
	return widget.Column(2, widget.Grow(e.View), e.problems, footer)
}

func (e *textEditor) edited() {
	e.unreported = true
	e.recheck()
	if e.Len() < largeText && !e.inLargeValue {
		e.report()
	}
}

func (e *textEditor) report() {
	if e.unreported {
		e.unreported = false
		e.onChanged(e.Content())
	}
}

// setText sets the text as if the user had typed it, and reports it at once.
func (e *textEditor) setText(text string) {
	e.SetText(text)
	e.report()
}

func (e *textEditor) setTextSilently(text string) {
	e.SetTextSilently(text)
	e.unreported = false
	e.recheck()
}

func (e *textEditor) recheck() {
	e.edits++
	check := e.check
	if check == nil {
		return
	}
	if e.Len() < largeText {
		e.showMarks(check(e.Content()))
		return
	}
	edits := e.edits
	e.w.app.UI.After(checkDelay, func() {
		if edits != e.edits {
			return
		}
		text := e.Content()
		ui.Background(e.w.app.UI, func() []textedit.Mark { return check(text) }, func(marks []textedit.Mark) {
			if edits == e.edits {
				e.showMarks(marks)
			}
		})
	})
}

func (e *textEditor) showMarks(marks []textedit.Mark) {
	e.SetMarks(marks)
	if e.problems == nil {
		return
	}
	color := widget.Danger
	var lines []string
	for _, mark := range marks {
		line := mark.Message
		if mark.Warning {
			color = widget.Warning
			line = fmt.Sprintf("Line %d, %s", e.Document().LineAt(mark.Start)+1, line)
		}
		lines = append(lines, line)
	}
	e.problems.Set(firstLines(lines, 3), color)
	widget.SetVisible(e.goToError, len(marks) > 0)
}

func (e *textEditor) selectFirstMark() {
	e.w.focus(e.Editor)
	if marks := e.Marks(); len(marks) > 0 {
		e.Select(marks[0].End, marks[0].Start)
	}
}

func (e *textEditor) format() {
	text := e.Content()
	formatted, err := textedit.FormatJSON(text)
	if err != nil {
		e.showMarks(textedit.CheckJSON(text))
	} else {
		e.setText(formatted)
	}
	e.selectFirstMark()
}

// afterEdits wraps a command so that it sees a large text that is being edited.
// It also closes a pop-up menu, which would stay open and take the keys.
func (w *window) afterEdits(command func()) func() {
	return func() {
		widget.CloseMenus(w.native.Canvas())
		if focused, ok := w.native.Canvas().Focused().(*widget.Editor); ok {
			focused.Leave()
		}
		command()
	}
}
