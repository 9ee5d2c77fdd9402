package views

import (
	"bytes"

	"fyne.io/fyne/v2"

	"mcploupe/app"
	"mcploupe/app/document"
	"mcploupe/app/skillfile"
	"mcploupe/internal/base/human"
	"mcploupe/internal/core/skill"
	"mcploupe/views/widget"
)

// skillsPane lists a server's skills, and shows the front matter or a file of the selected one.
type skillsPane struct {
	*catalogList
	reader *skillfile.Reader

	// skill was read from raw.
	skill  skill.Skill
	raw    []byte
	header *itemHeader
	// files has a row for the front matter, and then one for each file.
	files *widget.List

	// content holds frontmatter or filePage.
	content         *fyne.Container
	frontmatter     *widget.Viewer
	filePage        fyne.CanvasObject
	file            *skillfile.File
	verdictSign     *widget.Label
	verdict, remark *widget.Text
	text            *widget.MarkdownView
}

func hasSkills(entry *app.Entry) bool { return hasClient(entry) && skillsOf(entry).Offered() }

func newSkillsPane(page *page) pane {
	v := &skillsPane{
		catalogList: newCatalogList(page, skillsOf(page.entry)),
		reader:      skillfile.NewReader(page.w.app.UI, page.client.Connection),
		header:      newItemHeader(page.entry.Secrets, page.w.showLink),
		content:     widget.Slot(),
		frontmatter: widget.NewViewer(widget.Code),
		verdictSign: widget.NewLabel().FitText(),
		verdict:     paragraph(""),
		remark:      newNote(),
		text:        widget.NewMarkdownView(widget.Code, page.w.showLink),
	}
	v.files = widget.NewList(24, func() int { return 1 + len(v.skill.Files) }, v.paintFile)
	v.files.OnSelect = func(int) { v.run() }
	status := widget.Column(2, widget.Row(widget.Gap, v.verdictSign, widget.Grow(v.verdict), v.text.Switch), v.remark)
	v.filePage = widget.Column(0, widget.Pad(6, 12, status), widget.Separator(), widget.Grow(v.text.View))
	left := widget.Column(widget.Gap, v.header.view, widget.Separator(), widget.Grow(v.files))
	columns := page.w.sideBySide("skill", 0.4, [2]float32{240, 280}, left, v.content)
	v.layOut(columns, v.refresh, func() { page.w.focus(v.files) })
	return v
}

// run reads the selected file.
func (v *skillsPane) run() {
	if v.files.Cursor > 0 {
		v.reader.Read(v.skill, v.skill.Files[v.files.Cursor-1])
	} else {
		v.reader.Clear()
	}
	v.refresh()
}

func (v *skillsPane) refresh() {
	v.catalog.Open()
	v.refreshList()
	item := v.catalog.Selected
	if item == nil {
		return
	}
	v.header.show(item)
	if item != v.shown || !bytes.Equal(item.Raw, v.raw) {
		v.shown = item
		v.raw = item.Raw
		v.skill = item.Skill()
		v.reader.Clear()
		v.files.ShowRow(0)
		v.frontmatter.SetDocument(v.frontmatterDocument())
	}
	v.showFile(v.reader.Shown)
}

func (v *skillsPane) frontmatterDocument() *document.Document {
	if v.skill.Frontmatter == nil {
		return document.Plain("The entry has no front matter.")
	}
	return document.JSON(v.page.entry.Secrets.Bytes(v.skill.Frontmatter))
}

func (v *skillsPane) showFile(file *skillfile.File) {
	if file == nil {
		v.page.w.replace(v.content, v.frontmatter.View)
		return
	}
	v.page.w.replace(v.content, v.filePage)
	if file == v.file {
		return
	}
	v.file = file
	switch {
	case file.Verdict.Good:
		v.verdictSign.Set(sign("✓", widget.Success))
	case file.Verdict.Bad:
		v.verdictSign.Set(errorSign)
	default:
		v.verdictSign.Set(sign("○", widget.Muted))
	}
	v.verdict.Set(human.Line(file.Verdict.Text, 400), widget.Foreground)
	v.remark.Set(file.Remark, widget.Muted)
	v.text.Set(file.Source, file.Rendered)
}

func (v *skillsPane) paintFile(p *widget.Painter, row int) {
	right := p.Width - 14
	if row == 0 {
		p.Text(12, right, "Front matter", widget.Style{})
		return
	}
	file := v.skill.Files[row-1]
	if file.Digest != "" {
		right = p.TextRight(right, human.Size(file.Size), widget.Small) - 6
	}
	path, inside := v.skill.Path(file)
	style := widget.Code
	if !inside {
		style = style.In(widget.Warning)
	}
	p.Text(12, right, human.Line(v.page.entry.Secrets.Text(path), 200), style)
}
