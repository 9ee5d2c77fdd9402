package widget

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"mcploupe/app/document"
	"mcploupe/app/textedit"
)

// editorPadding is the space above and below an editor's rows, which makes one row as high as an Entry.
const editorPadding = 4

// Syntax is the kind of text that an Editor holds.
type Syntax uint8

// The kinds of text. All but prose are in the monospace font.
const (
	Prose Syntax = iota
	Monospace
	JSON
)

// Editor is a Viewer whose text can be edited, at any size. It grows with its text from minRows to maxRows.
type Editor struct {
	Viewer
	// OnEdited is called after each change by the user.
	OnEdited func()
	// OnKey may handle a key first, and reports whether it did.
	OnKey func(*fyne.KeyEvent) bool
	// OnEnter is called for Enter, unless Shift or a line break in the text makes it a new line.
	OnEnter func()
	OnFocus func()
	// OnLeave is called before the focus or a key goes elsewhere.
	OnLeave func()

	placeholder      string
	syntax           Syntax
	buffer           *textedit.Buffer
	marks            []textedit.Mark
	frame            *Canvas
	minRows, maxRows int
	shift            bool
}

// NewEditor returns an empty editor. Its View goes into a layout.
func NewEditor(placeholder string, syntax Syntax, minRows, maxRows int) *Editor {
	e := &Editor{placeholder: placeholder, syntax: syntax, minRows: minRows, maxRows: maxRows, OnEdited: func() {}}
	style := Code
	if syntax == Prose {
		style = Style{}
	}
	e.frame = NewCanvas(fyne.Size{}, e.paintFrame)
	e.initViewer(e, style)
	e.margin = 7
	e.View = Column(4, e.bar, Grow(container.NewStack(e.frame, Pad(editorPadding, 0, e))))
	e.SetTextSilently("")
	return e
}

// Content returns a copy of the text.
func (e *Editor) Content() string { return e.buffer.Text() }

// Len returns the size of the text in bytes.
func (e *Editor) Len() int { return len(e.layout.Doc.Text) }

// SetTextSilently starts afresh with a text, unless it is the one shown. It cannot be undone, and is not reported.
func (e *Editor) SetTextSilently(text string) {
	if e.buffer != nil && text == string(e.layout.Doc.Text) {
		return
	}
	e.marks = nil
	e.SetDocument(document.Editable(text, e.syntax == JSON))
	e.buffer = textedit.New(e.layout)
	if e.layout.Doc.Lines() == 1 {
		e.anchor, e.caret = len(text), len(text)
	}
}

// SetText replaces the text as the user could have.
func (e *Editor) SetText(text string) {
	e.SelectAll()
	e.insert(text)
	if e.layout.Doc.Lines() > 1 {
		e.Select(0, 0)
	}
}

// Placeholder returns what an empty editor shows.
func (e *Editor) Placeholder() string { return e.placeholder }

// SetPlaceholder changes what an empty editor shows.
func (e *Editor) SetPlaceholder(placeholder string) {
	e.placeholder = placeholder
	e.Refresh()
}

// SetMarks underlines parts of the text, until the next edit.
func (e *Editor) SetMarks(marks []textedit.Mark) {
	e.marks = marks
	e.Refresh()
}

// Marks returns what is underlined.
func (e *Editor) Marks() []textedit.Mark { return e.marks }

// SelectAll selects the text, so that typing replaces it.
func (e *Editor) SelectAll() { e.Select(len(e.layout.Doc.Text), 0) }

// Select selects a range and scrolls to its caret.
func (e *Editor) Select(anchor, caret int) {
	e.setSelection(textedit.Selection{Anchor: anchor, Caret: caret})
}

func (e *Editor) selected() textedit.Selection {
	return textedit.Selection{Anchor: e.anchor, Caret: e.caret}
}

func (e *Editor) setSelection(selection textedit.Selection) {
	e.anchor, e.caret = selection.Anchor, selection.Caret
	e.layOut()
	e.scroll.measure(e.layout.Rows(), max(e.Size().Height, e.minSize().Height))
	e.scroll.reveal(e.layout.RowAt(e.caret))
	e.Refresh()
}

// edited shows and reports an edit, or says why it was refused.
func (e *Editor) edited(selection textedit.Selection, err error) {
	if err != nil {
		ShowMenuUnder(e, &fyne.MenuItem{Label: "Could not add the text: " + err.Error(), Disabled: true})
		return
	}
	tooltip.hide()
	e.marks = nil
	e.setSelection(selection)
	e.OnEdited()
}

func (e *Editor) insert(text string) { e.edited(e.buffer.Insert(e.selected(), text)) }

// layOut wraps the text beside its line numbers. An editor that has no size yet guesses one.
func (e *Editor) layOut() {
	const guessedWidth = 400
	e.gutter = 0
	if lines := e.layout.Doc.Lines(); e.syntax == JSON || lines > 1 {
		e.gutter = Code.Width("0")*float32(max(2, len(strconv.Itoa(lines)))) + Gap
	}
	if e.Size().Width > 0 {
		e.rewrap(e.Size().Width)
	} else {
		e.rewrap(guessedWidth)
	}
}

// CreateRenderer implements fyne.Widget.
func (e *Editor) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(e) }

func (e *Editor) minSize() fyne.Size {
	e.layOut()
	rows := min(max(e.layout.Rows(), e.minRows), e.maxRows)
	return fyne.NewSize(0, max(float32(rows)*e.scroll.rowHeight, ControlHeight-2*editorPadding))
}

func (e *Editor) paintFrame(p *Painter) {
	border := Border
	if e.focused {
		border = theme.ColorNamePrimary
	}
	p.Box(Box{Width: p.Width, Height: p.Height, Radius: radius, Fill: Inset, Stroke: border})
}

func (e *Editor) paint(p *Painter) {
	e.layOut()
	e.scroll.measure(e.layout.Rows(), p.Height)
	caretRow := e.layout.RowAt(e.caret)
	e.scroll.paint(p, func(index int) {
		row := e.layout.Row(index)
		e.paintRow(p, row, e.focused || e.bar.Visible())
		if e.Len() == 0 {
			p.Text(e.left(), p.Width-e.margin, e.placeholder, e.style.In(Muted))
		}
		numberColor := e.paintMarks(p, row)
		if row.First && e.gutter > 0 {
			p.TextRight(e.left()-Gap, strconv.Itoa(row.Line+1), Code.In(numberColor))
		}
		if e.focused && index == caretRow {
			x := snap(e.left() + e.layout.XAt(row, e.caret))
			p.Box(Box{X: x, Y: 1, Width: 2, Height: p.Height - 2, Fill: Accent})
		}
	})
}

// paintMarks underlines what is marked in a row, and returns the color for its line number.
func (e *Editor) paintMarks(p *Painter, row document.Row) Color {
	color := Slate
	for _, mark := range e.marks {
		if mark.End <= row.Start || mark.Start >= row.End {
			continue
		}
		color = Danger
		if mark.Warning {
			color = Warning
		}
		for _, stretch := range e.layout.Cover(row, mark.Start, mark.End) {
			p.Box(Box{X: e.left() + stretch.X, Y: p.Height - 2, Width: stretch.Width, Height: 2, Fill: color})
		}
	}
	return color
}
