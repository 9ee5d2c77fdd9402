package views

import (
	"bytes"
	"strings"

	"fyne.io/fyne/v2"

	"mcploupe/app/calls"
	"mcploupe/app/variables"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/views/widget"
)

const variablesHelp = "Type {{name}} in any argument to use a variable. Variables last until you quit."

// showKeepVariable offers to keep a JSON value. Path is its jq path or a column's title, and suggests the name. It may be "".
func (w *window) showKeepVariable(value rawjson.Value, path string) {
	variable := variables.Variable{Name: variables.SuggestName(path), Value: value}
	if page := w.page(); page != nil {
		variable.Origin = page.originOf(value, path)
	}
	w.showVariable("Keep as variable", variable, func(string) {})
}

// originOf finds a value in the result that is in view, so that saving that call can bind it.
func (p *page) originOf(value rawjson.Value, path string) variables.Origin {
	if pane, ok := p.pane().(*callsPane); ok && len(pane.saved.Calls) > 0 {
		return pane.current().OriginIn(value, path)
	}
	if shown := p.shownRuns(); shown != nil {
		return calls.OriginIn(shown.Shown, value, path)
	}
	return variables.Origin{}
}

// showVariable edits a variable, and calls kept with its name once it is stored.
func (w *window) showVariable(title string, old variables.Variable, kept func(name string)) {
	set := w.app.Variables
	replaces := newNote()
	showReplaced := func(text string) {
		replaces.Set("", widget.Muted)
		if other, ok := set.Get(strings.TrimSpace(text)); ok && !bytes.Equal(other.Value, old.Value) {
			replaces.Set("Replaces "+other.Name+" = "+other.Shown(), widget.Warning)
		}
	}
	var dialog *widget.Dialog
	name := widget.NewEntry("", func(text string) {
		showReplaced(text)
		dialog.Refresh()
	})
	name.SetTextSilently(old.Name)
	showReplaced(old.Name)

	shown := string(old.Value)
	if old.Secret {
		shown = secret.Mask
	}
	typed := shown
	value := w.newEditor("", widget.Monospace, 2, 8, func(text string) { typed = text })
	value.setTextSilently(shown)

	keep := func() error {
		variable := old
		if typed != shown || old.Value == nil {
			variable = variables.New("", variables.ParseValue(typed), w.knownSecrets())
		}
		variable.Name = strings.TrimSpace(name.Text)
		if err := set.Put(variable); err != nil {
			return err
		}
		kept(variable.Name)
		w.app.UI.Announce("Kept as " + variables.Reference(variable.Name))
		return nil
	}
	body := widget.Column(10,
		labelled("Name", "", widget.Column(4, name, replaces)),
		labelled("Value", "JSON, or else text", value.view),
	)
	if old.Origin.Expression != "" {
		body.Add(widget.NewText("A saved call will bind it as "+human.Line(old.Origin.Expression, 200), noteStyle))
	}
	dialog = w.showPrompt(prompt{
		title:    title,
		subtitle: variablesHelp,
		width:    560,
		body:     body,
		buttons:  []promptButton{{"Keep", keep}},
	})
	name.SelectAll()
}

func (w *window) knownSecrets() secret.Set {
	if w.app.Current == nil {
		return secret.NewSet(nil)
	}
	return w.app.Current.Secrets
}

// variableList is the dialog that lists the variables.
type variableList struct {
	w      *window
	rows   *fyne.Container
	dialog *widget.Dialog
}

func (w *window) showVariableList() {
	l := &variableList{w: w, rows: widget.Column(4)}
	add := widget.NewButton("+ Add variable", widget.Link, func() {
		w.showVariable("Add variable", variables.Variable{}, func(string) { l.refresh() })
	})
	l.dialog = w.showPrompt(prompt{
		title:    "Variables",
		subtitle: variablesHelp,
		body:     widget.Column(widget.Gap, l.rows, widget.Row(0, add)),
		cancel:   "Close",
	})
	l.refresh()
}

func (l *variableList) refresh() {
	var rows []fyne.CanvasObject
	for _, variable := range l.w.app.Variables.All {
		rows = append(rows, l.row(variable))
	}
	if len(rows) == 0 {
		const advice = "No variables. Right-click a value in a result, then choose Keep as variable."
		rows = append(rows, label(advice, widget.Secondary))
	}
	l.w.replace(l.rows, rows...)
	l.dialog.Refresh()
	l.w.app.UI.Changed()
}

func (l *variableList) row(variable variables.Variable) fyne.CanvasObject {
	set := l.w.app.Variables
	edit := func() {
		l.w.showVariable("Edit variable", variable, func(name string) {
			if name != variable.Name {
				set.Remove(variable.Name)
			}
			l.refresh()
		})
	}
	remove := func() {
		set.Remove(variable.Name)
		l.refresh()
	}
	text := widget.NewLabel(
		widget.Styled(variables.Reference(variable.Name), widget.Code.In(widget.Accent)),
		widget.Styled(variable.Shown(), widget.Code),
	)
	return widget.Row(4,
		widget.Grow(text),
		widget.NewButton("Edit…", widget.Link, edit),
		widget.NewButton("Remove", widget.Link, remove),
	)
}
