package views

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"mcploupe/app/document"
	"mcploupe/app/problem"
	"mcploupe/app/question"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/views/widget"
)

// questionDialog puts one question to the user.
type questionDialog struct {
	w        *window
	question *question.Question
	dialog   *widget.Dialog
	others   *widget.Label
}

// refreshQuestion closes the dialog of a question that is gone, and opens the next question's.
func (w *window) refreshQuestion() {
	queue := w.app.Questions
	if open := w.question; open != nil && (open.question.Postponed || !slices.Contains(queue.Open, open.question)) {
		w.question = nil
		w.dismiss(open.dialog)
	}
	if next := queue.Next(); next != nil && len(w.dialogs) == 0 {
		w.question = w.showQuestion(next)
	}
	switch {
	case w.question == nil:
	case len(queue.Open) > 1:
		w.question.others.Set(widget.Badge(fmt.Sprint(len(queue.Open)-1, " more waiting"), widget.Accent))
	default:
		w.question.others.Set()
	}
}

func (w *window) postponeQuestions() {
	w.app.Questions.SetPostponed(true)
	w.refresh()
}

func (w *window) resumeQuestions() {
	w.app.Questions.SetPostponed(false)
	w.refresh()
}

func (w *window) showQuestion(asked *question.Question) *questionDialog {
	q := &questionDialog{w: w, question: asked, others: widget.NewLabel().FitText()}
	title, subtitle := asked.Heading()
	header := widget.Column(0,
		widget.Row(widget.Gap, widget.Grow(label(title, widget.Heading)), q.others),
		widget.NewText(subtitle, widget.Secondary),
	)
	body, firstField := q.body()
	q.dialog = widget.NewDialog(600, header, body, q.buttons())
	q.dialog.OnEscape = w.postponeQuestions
	if asked.Kind != question.SignIn {
		q.dialog.OnSubmit = q.answer(schema.ElicitAccept)
	}
	w.open(q.dialog)
	w.focus(firstField)
	return q
}

func (q *questionDialog) answer(action schema.ElicitAction) func() {
	return func() {
		err := q.question.Answer(action)
		if err == nil { // otherwise the form shows the invalid JSON
			q.w.refresh()
		}
	}
}

func (q *questionDialog) body() (body *fyne.Container, firstField fyne.Focusable) {
	asked := q.question
	body = widget.Column(12)
	if asked.Kind == question.Approval {
		body.Add(widget.Framed(widget.Excerpt(document.Plain(asked.Message), widget.Code)))
		return body, nil
	}
	if asked.Message != "" {
		body.Add(widget.Excerpt(document.Plain(asked.Secrets().Text(asked.Message)), widget.Style{}))
	}
	if asked.Form == nil {
		body.Add(q.w.urlView(asked.URL))
		return body, nil
	}
	fields := newFormView(q.w, q.answer(schema.ElicitAccept), func() { q.dialog.Refresh() })
	fields.useTitles = true
	fields.show(asked.Form)
	body.Add(fields.view)
	return body, fields.firstControl
}

func (q *questionDialog) buttons() fyne.CanvasObject {
	later := widget.NewButton("Later", widget.Plain, q.w.postponeQuestions).WithHint("Esc")
	later.SetTip("Close without answering. The status bar brings the request back")
	cancel := widget.NewButton("Cancel", widget.Plain, q.answer(schema.ElicitCancel))
	decline := widget.NewButton("Decline", widget.Plain, q.answer(schema.ElicitDecline))
	accept := widget.NewButton("Accept", widget.Primary, q.answer(schema.ElicitAccept)).WithHint(shortcutText("Enter"))

	row := []fyne.CanvasObject{later, widget.Spacer()}
	switch q.question.Kind {
	case question.Elicitation:
		row = append(row, cancel, decline, accept)
	case question.Sampling:
		row = append(row, decline, accept)
	case question.SignIn:
		row = append(row, cancel)
	default:
		accept.Text = "Connect"
		row = append(row, cancel, accept)
	}
	return widget.Row(widget.Gap, row...)
}

// urlView shows the whole of a URL that a server wants opened, and opens it only on a click.
func (w *window) urlView(text string) fyne.CanvasObject {
	column := widget.Column(widget.Gap, widget.Framed(widget.Excerpt(document.Plain(text), widget.Code)))
	if !problem.IsWebURL(text) {
		column.Add(widget.NewText("Only http and https URLs can be opened.", widget.Style{Color: widget.Warning}))
		return column
	}
	parsed, _ := url.Parse(text) // IsWebURL has parsed it
	failure := paragraph("")
	open := widget.NewButton("Open in browser", widget.Plain, func() {
		if err := w.toolkit.OpenURL(parsed); err != nil {
			failure.Set("Could not start a browser: "+err.Error(), widget.Danger)
		}
	})
	copyURL := widget.NewButton("Copy URL", widget.Plain, func() { widget.Copy(text) })
	// Quoting as ASCII exposes look-alike letters.
	host := human.Line(strconv.QuoteToASCII(parsed.Host), 300)
	hostLabel := widget.NewLabel(widget.Styled("Host", widget.Secondary), widget.Styled(host, widget.Strong))
	column.Add(widget.Row(widget.Gap, open, copyURL, widget.Grow(hostLabel)))
	column.Add(failure)
	return column
}
