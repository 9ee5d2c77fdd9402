package markdown

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// builder turns goldmark's tree into lines of spans.
type builder struct {
	source []byte
	text   []byte
	lines  []line

	// depth, quotes, spaced and marker are for the next line.
	depth  int
	quotes []int
	spaced bool
	marker string

	hasMarkup, tooDeep bool
}

func (b *builder) current() *line { return &b.lines[len(b.lines)-1] }

func (b *builder) startLine(kind Kind) {
	first := len(b.lines) == 0
	if !first {
		b.text = append(b.text, '\n')
	}
	start := len(b.text)
	b.text = append(b.text, b.marker...)
	b.lines = append(b.lines, line{
		kind: kind, start: start, depth: b.depth, quotes: b.quotes, spaced: b.spaced && !first,
		marker: Span{Start: start, End: len(b.text), Format: Format{Muted: true}},
	})
	b.spaced = false
	b.marker = ""
}

// write adds text to the current line.
func (b *builder) write(text []byte, format Format) {
	if len(text) == 0 {
		return
	}
	start := len(b.text)
	b.text = append(b.text, text...)
	current := b.current()
	if last := len(current.spans) - 1; last >= 0 && current.spans[last].Format == format {
		current.spans[last].End = len(b.text)
		return
	}
	current.spans = append(current.spans, Span{start, len(b.text), format})
}

// blocks adds a node's children, with gaps between them if spaced is set.
func (b *builder) blocks(parent ast.Node, spaced bool) {
	if b.depth > maxDepth {
		b.tooDeep = true
		return
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		b.spaced = b.spaced || spaced && node != parent.FirstChild()
		b.block(node)
	}
}

func (b *builder) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		b.startLine(Prose)
		b.inlines(node, Format{Heading: node.Level, Bold: true})
	case *ast.ThematicBreak:
		b.startLine(Rule)
	case *ast.FencedCodeBlock:
		if node.Info != nil {
			b.startLine(CodeBlock)
			b.write(node.Info.Segment.Value(b.source), Format{Code: true, Muted: true})
		}
		b.code(node)
	case *ast.Blockquote:
		b.quote(node)
	case *ast.List:
		b.list(node)
	case *gfm.Table:
		b.table(node)
	case *ast.CodeBlock:
		b.code(node)
		return // plain text is often indented too
	default:
		b.startLine(Prose)
		b.inlines(node, Format{})
		return
	}
	b.hasMarkup = true
}

func (b *builder) code(node ast.Node) {
	for i := range node.Lines().Len() {
		segment := node.Lines().At(i)
		b.startLine(CodeBlock)
		b.write(bytes.TrimRight(segment.Value(b.source), "\r\n"), Format{Code: true})
	}
}

func (b *builder) quote(node *ast.Blockquote) {
	b.flushMarker()
	outer := b.quotes
	b.quotes = append(slices.Clone(outer), b.depth)
	b.depth++
	b.blocks(node, true)
	b.depth--
	b.quotes = outer
}

// flushMarker gives a line of its own to a marker that no text has followed.
func (b *builder) flushMarker() {
	if b.marker != "" {
		b.startLine(Prose)
	}
}

func (b *builder) list(list *ast.List) {
	b.flushMarker()
	b.depth++
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		b.spaced = b.spaced || !list.IsTight && item != list.FirstChild()
		switch {
		case list.IsOrdered():
			number = b.itemNumber(item, number)
			b.marker = strconv.Itoa(number) + string(list.Marker) + " "
			number++
		case list.Marker == '+':
			b.marker = "+ " // it may be a line of a diff
		default:
			b.marker = "• "
		}
		b.blocks(item, !list.IsTight)
		b.flushMarker()
	}
	b.depth--
}

// itemNumber returns the number that the source gives an item, since it may be an id. Markdown would count on instead.
func (b *builder) itemNumber(item ast.Node, fallback int) int {
	content := item.FirstChild()
	if content == nil || content.Lines().Len() == 0 {
		return fallback
	}
	before := bytes.TrimRight(b.source[:content.Lines().At(0).Start], " \t.)")
	digits := before[len(bytes.TrimRight(before, "0123456789")):]
	number, err := strconv.Atoi(string(digits))
	if err != nil {
		return fallback
	}
	return number
}
