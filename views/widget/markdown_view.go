package widget

import (
	"fyne.io/fyne/v2"

	"mcploupe/app/document"
	"mcploupe/app/markdown"
)

// MarkdownView shows a text rendered, or as its source in a Viewer. Put View and Switch in a layout, and call Set.
type MarkdownView struct {
	View *fyne.Container
	// Switch changes between the two. It is hidden while the text has no Markdown.
	Switch *Button

	source       *Viewer
	sourcePage   *fyne.Container
	rendered     *markdownScroller
	renderedPage *fyne.Container
}

// NewMarkdownView returns an empty view, which fills its space. It calls onLink when the user clicks a link of any scheme.
func NewMarkdownView(sourceStyle Style, onLink func(address string)) *MarkdownView {
	v := &MarkdownView{View: Slot(), source: NewViewer(sourceStyle), rendered: new(markdownScroller)}
	v.rendered.init(v.rendered, onLink)
	v.rendered.margin = v.source.margin
	v.rendered.color = sourceStyle.Color
	v.rendered.find = v.Find
	v.renderedPage = Pad(4, 0, v.rendered)
	v.sourcePage = v.source.View
	v.Switch = NewMarkdownSwitch(func(bool) { v.refresh() })
	v.Switch.Hide()
	return v
}

// NewMarkdownSwitch returns the chip that changes between rendered Markdown and its source.
func NewMarkdownSwitch(show func(rendered bool)) *Button {
	chip := NewButton("Markdown", Chip, nil).WithTip("Switch between rendered Markdown and its source")
	chip.On = true
	chip.OnTapped = func() {
		chip.Set(chip.Text, !chip.On)
		show(chip.On)
	}
	return chip
}

// Set shows a text from its start. Rendered is what markdown.Parse made of it, which may be nil.
func (v *MarkdownView) Set(source *document.Document, rendered *markdown.Document) {
	v.source.SetDocument(source)
	v.rendered.setDocument(rendered)
	SetVisible(v.Switch, rendered != nil)
	v.refresh()
}

// FitRows makes the view as high as its text, up to a number of rows, and removes its margins.
func (v *MarkdownView) FitRows(rows int) {
	v.source.margin = 0
	v.rendered.margin = 0
	v.rendered.maxRows = rows
	v.sourcePage = WithMinSize(0, float32(rows)*v.rendered.scroll.rowHeight+8, v.source.View)
	v.refresh()
}

// Find searches the source.
func (v *MarkdownView) Find() {
	if v.Switch.Visible() && v.Switch.On {
		v.Switch.OnTapped()
	}
	v.source.Find()
}

func (v *MarkdownView) refresh() {
	page := v.sourcePage
	leaving := &v.rendered.focusable
	if v.rendered.doc != nil && v.Switch.On {
		page = v.renderedPage
		leaving = &v.source.focusable
	}
	if leaving.focused {
		canvasOf(v.View).Unfocus()
	}
	SetObjects(v.View, page)
}

// MarkdownExcerpt shows rendered Markdown within a longer page: whole if it is short, else with its own scroll bar.
func MarkdownExcerpt(doc *markdown.Document, onLink func(address string)) fyne.CanvasObject {
	if len(doc.Plain.Text) <= maxTextBytes && doc.Plain.Lines() <= 40 {
		text := &markdownText{doc: doc}
		text.init(text, onLink)
		return text
	}
	long := &markdownScroller{maxRows: 14}
	long.doc = doc
	long.init(long, onLink)
	return long
}
