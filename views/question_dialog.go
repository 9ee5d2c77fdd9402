package views

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/document"
	"mcploupe/app/problem"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// questionDialog puts one elicitation to the user.
type questionDialog struct {
	question *app.Question
	dialog   *widget.Dialog
	queue    *widget.Label
}

// refreshQuestion closes the dialog of a question that is gone, and opens the next.
func (w *window) refreshQuestion() {
	questions := w.app.Questions
	if open := w.question; open != nil && (open.question.Aside || !slices.Contains(questions, open.question)) {
		w.question = nil
		w.dismiss(open.dialog)
	}
	next := slices.IndexFunc(questions, func(question *app.Question) bool { return !question.Aside })
	if w.question == nil && next >= 0 && len(w.dialogs) == 0 {
		w.question = w.showQuestion(questions[next])
	}
	if w.question != nil && len(questions) > 1 {
		w.question.queue.Set(widget.Badge(fmt.Sprint(len(questions)-1, " more waiting"), widget.Accent))
	} else if w.question != nil {
		w.question.queue.Set()
	}
}

func (w *window) setQuestionsAside(aside bool) {
	for _, question := range w.app.Questions {
		question.Aside = aside
	}
	w.refresh()
}

func (w *window) resumeQuestions() { w.setQuestionsAside(false) }

func (w *window) showQuestion(question *app.Question) *questionDialog {
	q := &questionDialog{question: question, queue: widget.NewLabel().FitText()}
	answer := func(action schema.ElicitAction) func() {
		return func() {
			if question.Answer(action) == nil { // else the form says what is unfinished
				w.refresh()
			}
		}
	}
	title, during := question.Heading()
	head := widget.Column(0,
		widget.Row(widget.Gap, widget.Grow(widget.NewLabel(widget.Styled(title, widget.Heading))), q.queue),
		widget.NewText(during, widget.Secondary))
	body := widget.Column(12)
	if question.Kind == app.Approving {
		body.Add(widget.Framed(widget.Excerpt(document.Plain(question.Message), widget.Code)))
	} else if question.Message != "" {
		body.Add(widget.Excerpt(document.Plain(question.Server.Secrets.Text(question.Message)), widget.Style{}))
	}

	accept := widget.NewButton("Accept", widget.Primary, answer(schema.ElicitAccept)).WithHint(shortcutText("Enter"))
	var first fyne.Focusable
	if question.Kind == app.Approving || question.Kind == app.Filling {
		accept.Text = "Connect"
	}
	if question.Form == nil && question.Kind != app.Approving {
		body.Add(w.address(question.URL))
	} else if question.Form != nil {
		fields := newFormView(w, accept.OnTapped, func() { q.dialog.Refresh() })
		fields.byTitle = true
		fields.show(question.Form)
		body.Add(fields.view)
		first = fields.first()
	}
	aside := widget.NewButton("Put aside", widget.Plain, func() { w.setQuestionsAside(true) }).WithHint("Esc")
	cancel, decline := widget.NewButton("Cancel", widget.Plain, answer(schema.ElicitCancel)), widget.NewButton("Decline", widget.Plain, answer(schema.ElicitDecline))
	cancel.Hidden, decline.Hidden, accept.Hidden = question.Kind == app.Sampling, question.Kind != app.Eliciting && question.Kind != app.Sampling, question.Kind == app.SigningIn
	q.dialog = widget.NewDialog(600, head, body, widget.Row(widget.Gap, aside, widget.Spacer(), cancel, decline, accept))
	if q.dialog.OnEscape = aside.OnTapped; !accept.Hidden {
		q.dialog.OnSubmit = accept.OnTapped
	}
	w.open(q.dialog)
	w.focus(first)
	return q
}

// address shows the whole of an address that a server wants opened, and opens it only on a click.
func (w *window) address(address string) fyne.CanvasObject {
	column := widget.Column(widget.Gap, widget.Framed(widget.Excerpt(document.Plain(address), widget.Code)))
	if !problem.IsWebURL(address) {
		column.Add(widget.NewText("This is not an http or https address, so it is not offered for opening.", widget.Style{Color: widget.Warning}))
		return column
	}
	parsed, _ := url.Parse(address) // IsWebAddress has parsed it
	failure := widget.NewText("", widget.Style{})
	open := widget.NewButton("Open in the browser", widget.Plain, func() {
		if err := w.toolkit.OpenURL(parsed); err != nil {
			failure.Set("No browser could be started: "+err.Error(), widget.Danger)
		}
	})
	host := widget.NewLabel(widget.Styled("It leads to", widget.Secondary), widget.Styled(human.Line(strconv.QuoteToASCII(parsed.Host), 300), widget.Strong))
	column.Add(widget.Row(widget.Gap, open, widget.NewButton("Copy", widget.Plain, func() { widget.Copy(address) }), widget.Grow(host)))
	column.Add(failure)
	return column
}
