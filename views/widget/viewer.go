package widget

import (
	"fmt"

	"fyne.io/fyne/v2"

	"mcploupe/app/document"
)

// Viewer is a Text that scrolls and can be searched, for documents of any size.
type Viewer struct {
	Text
	// View is the viewer with its search bar, and is what goes into a layout.
	View *fyne.Container

	bar   *fyne.Container
	query *Entry
	count *Label
}

// NewViewer returns an empty viewer.
func NewViewer(style Style) *Viewer {
	v := new(Viewer)
	v.initViewer(v, style)
	v.margin = 11
	v.View = Pad(4, 0, Column(4, v.bar, Grow(v)))
	return v
}

func (v *Viewer) initViewer(self fyne.Widget, style Style) {
	v.init(self, style)
	v.find = v.Find
	v.bar = Slot()
	v.bar.Hide()
}

// buildSearchBar waits for the first search, since a form can have hundreds of editors.
func (v *Viewer) buildSearchBar() {
	v.count = NewLabel().FitText()
	v.query = NewEntry("Find", func(string) { v.search(min(v.anchor, v.caret), false) })
	v.query.OnKey = v.searchKey
	v.bar.Add(Pad(0, Gap, Row(4,
		Grow(v.query),
		v.count,
		NewButton("", Link, v.findPrevious).WithHint("↑").WithTip("Previous match (Shift+Enter)"),
		NewButton("", Link, v.findNext).WithHint("↓").WithTip("Next match (Enter)"),
		NewButton("", Link, v.closeSearch).WithHint("×").WithTip("Close the search bar (Esc)"),
	)))
}

func (v *Viewer) findNext()     { v.search(max(v.anchor, v.caret), false) }
func (v *Viewer) findPrevious() { v.search(min(v.anchor, v.caret), true) }

// searchKey handles a key in the search field, and reports whether it did.
func (v *Viewer) searchKey(key *fyne.KeyEvent) bool {
	switch {
	case key.Name == fyne.KeyEscape:
		v.closeSearch()
	case key.Name == fyne.KeyUp || isEnter(key) && v.query.shift:
		v.findPrevious()
	case key.Name == fyne.KeyDown || isEnter(key):
		v.findNext()
	default:
		return false
	}
	return true
}

// Find opens the search bar.
func (v *Viewer) Find() {
	if v.query == nil {
		v.buildSearchBar()
	}
	SetVisible(v.bar, true)
	v.View.Refresh()
	canvasOf(v.self).Focus(v.query)
	v.query.SelectAll()
}

func (v *Viewer) closeSearch() {
	v.bar.Hide()
	v.View.Refresh()
	v.takeFocus()
}

func (v *Viewer) search(from int, backward bool) {
	match := v.layout.Doc.Find(v.query.Text, from, backward)
	switch {
	case v.query.Text == "":
		v.count.Set()
	case match.Total == 0:
		v.count.Set(Styled("No results", Small.In(Warning)))
	default:
		v.count.Set(Styled(fmt.Sprintf("%d of %d", match.Number, match.Total), Small))
	}
	v.anchor, v.caret = from, from
	if match.Total > 0 {
		v.anchor, v.caret = match.Start, match.End
		v.layout.Reveal(match.Start)
		v.scroll.measure(v.layout.Rows(), v.Size().Height)
		v.scroll.reveal(v.layout.RowAt(match.Start) + 2) // with some context below
		v.scroll.reveal(v.layout.RowAt(match.Start))
	}
	v.Refresh()
}

// Scrolled implements fyne.Scrollable.
func (v *Viewer) Scrolled(event *fyne.ScrollEvent) {
	v.scroll.wheelOrPass(v.self, event)
}

// CreateRenderer implements fyne.Widget.
func (v *Viewer) CreateRenderer() fyne.WidgetRenderer { return newPaintRenderer(v) }

func (v *Viewer) minSize() fyne.Size { return fyne.NewSize(0, v.scroll.rowHeight) }

func (v *Viewer) paint(p *Painter) {
	v.rewrap(p.Width)
	v.paintRows(p, p.Height)
}

// Excerpt shows a document within a longer page: whole if it is short, else in a viewer of its own.
func Excerpt(doc *document.Document, style Style) fyne.CanvasObject {
	if len(doc.Text) <= maxTextBytes && doc.Lines() <= 40 {
		text := new(Text)
		text.init(text, style)
		text.SetDocument(doc)
		return text
	}
	viewer := NewViewer(style)
	viewer.margin = 0
	viewer.SetDocument(doc)
	return WithMinSize(0, 14*style.lineHeight(), viewer.View)
}

// Document returns what is shown.
func (v *Viewer) Document() *document.Document { return v.layout.Doc }
