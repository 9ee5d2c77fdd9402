package markdown

import (
	"bytes"
	"slices"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

func (b *builder) inlines(parent ast.Node, format Format) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if text, isText := node.(*ast.Text); isText {
			b.plain(text, format)
		} else {
			b.hasMarkup = true
			b.markup(node, format)
		}
	}
}

// plain keeps every line break, since servers write lines that are meant as lines.
func (b *builder) plain(node *ast.Text, format Format) {
	text := node.Segment.Value(b.source)
	if format.Code {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte(" "))
		text = bytes.ReplaceAll(text, []byte("\n"), []byte(" "))
	} else {
		text = unescape(text)
	}
	b.write(text, format)
	if node.SoftLineBreak() || node.HardLineBreak() {
		b.startLine(Prose)
	}
}

func unescape(text []byte) []byte {
	return util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(text)))
}

func (b *builder) markup(node ast.Node, format Format) {
	switch node := node.(type) {
	case *ast.Emphasis:
		format.Bold = format.Bold || node.Level == 2
		format.Italic = format.Italic || node.Level == 1
	case *gfm.Strikethrough:
		format.Strike = true
	case *ast.CodeSpan:
		format.Code = true
	case *gfm.TaskCheckBox:
		box := "[ ]"
		if node.IsChecked {
			box = "[x]"
		}
		b.write([]byte(box), Format{Checkbox: true, Code: true})
		b.write([]byte(" "), format)
	case *ast.AutoLink:
		format.Link = string(node.URL(b.source))
		b.write(node.Label(b.source), format)
	case *ast.Link:
		b.link(node, node.Destination, node.Title, format)
		return
	case *ast.Image:
		b.write([]byte("Image: "), Format{Muted: true})
		b.link(node, node.Destination, node.Title, format)
		return
	}
	b.inlines(node, format)
}

// link writes a link's text, and after it the address and the title that a browser would hide.
func (b *builder) link(node ast.Node, address, title []byte, format Format) {
	address = unescape(address)
	format.Link = string(address)
	start := len(b.text)
	b.inlines(node, format)
	if len(title) > 0 {
		oneLine := bytes.Join(bytes.Fields(unescape(title)), []byte(" "))
		address = slices.Concat(address, []byte(", "), oneLine)
	}
	if len(address) > 0 && !bytes.Equal(address, b.text[start:]) {
		b.write([]byte(" ("+string(address)+")"), Format{Muted: true, Link: format.Link})
	}
}
