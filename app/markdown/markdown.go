// Package markdown turns a server's Markdown into styled, wrapped rows. It fetches nothing and hides
// nothing: HTML, comments, link definitions, addresses and titles all stay visible as text.
package markdown

import (
	"slices"
	"sync"

	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"mcploupe/app/document"
)

// Document is parsed Markdown. It does not change.
type Document struct {
	// Plain is the text as it is shown, without its markup. The offsets of spans refer to it.
	Plain *document.Document
	lines []line
}

// Format is how a span looks.
type Format struct {
	// Heading is the level from 1 to 6, or 0.
	Heading                           int
	Bold, Italic, Strike, Code, Muted bool
	// Checkbox marks the "[x]" or "[ ]" of a task.
	Checkbox bool
	// Link is the address that the span leads to, of any scheme.
	Link string
}

// Span is a part of the text in one format.
type Span struct {
	Start, End int
	Format
}

// Kind says what is drawn behind a row.
type Kind uint8

// The kinds of row.
const (
	Prose Kind = iota
	CodeBlock
	Rule
	TableHeader
	TableRow
)

// line is a row before it is wrapped.
type line struct {
	kind Kind
	// start is the line's offset in the text.
	start int
	// depth counts the lists and quotes around the line, and quotes has the depth of each quote.
	depth  int
	quotes []int
	// spaced asks for a gap above the line.
	spaced bool
	// marker is a list item's bullet or number.
	marker Span
	spans  []Span
	// table and cells are set for a row of a table.
	table *table
	cells [][]Span
}

// newParser leaves out goldmark's parsers of HTML and of link definitions, so both remain text.
var newParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewEmphasisParser(), 500),
			util.Prioritized(extension.NewStrikethroughParser(), 500),
		),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
})

// Parse returns nil for text that has no Markdown in it. The error, which names a limit, is for
// Markdown that must be shown as its source.
func Parse(source []byte) (*Document, error) {
	if err := checkLimits(source); err != nil {
		if StartsWithMarkup(source) {
			return nil, err
		}
		return nil, nil
	}
	built := build(source)
	switch {
	case !built.hasMarkup:
		return nil, nil
	case built.tooDeep:
		return nil, errTooDeep
	}
	return &Document{Plain: document.Plain(built.text), lines: built.lines}, nil
}

// StartsWithMarkup reports whether there is Markdown in a text's first 2 KiB. It is quick on any text.
func StartsWithMarkup(source []byte) bool { return build(source[:min(len(source), 2<<10)]).hasMarkup }

func build(source []byte) *builder {
	// goldmark can lose the end of a last line that has no line ending.
	b := &builder{source: slices.Concat(source, []byte("\n"))}
	b.blocks(newParser().Parse(text.NewReader(b.source)), true)
	return b
}
