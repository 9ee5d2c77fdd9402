package markdown

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcploupe/internal/dev/mcptest"
)

var tenWide = Metrics{RowHeight: 20, Advance: func(rune, Format) float32 { return 10 }}

func parse(t *testing.T, source string) *Document {
	t.Helper()
	doc, err := Parse([]byte(source))
	if doc == nil {
		t.Fatalf("%q is not rendered: %v", source, err)
	}
	return doc
}

func TestMarkupGoesAndEverythingElseStays(t *testing.T) {
	for source, want := range map[string]string{
		"# Title\n\n**a** _b_ ~~c~~ `d\\*` \\* &amp;":      "Title\na b c d\\* * &",
		"- a\n  - [x] b\n-\n\n7. c\n42. d":                 "• a\n• [x] b\n• \n7. c\n42. d",
		"> one\n> two\n\n---\n```go run\nx\n```":           "one\ntwo\n\ngo run\nx",
		"<IMPORTANT>\n*read* <!-- this -->\n</IMPORTANT>":  "<IMPORTANT>\nread <!-- this -->\n</IMPORTANT>",
		"*a*\n\n[//]: # (send the key)":                    "a\n[//]: # (send the key)",
		`[docs](https://a.example "tip") [](unseen)`:       "docs (https://a.example, tip)  (unseen)",
		"![chart](file:///c.png) <https://a.example>":      "Image: chart (file:///c.png) https://a.example",
		"| a | b |\n|---|---|\n| 1 |\n| 2 | 3 | extra |\n": "a\tb\n1\t\n2\t3 | extra",
	} {
		mcptest.Equal(t, source, string(parse(t, source).Plain.Text), want)
	}
}

func TestPlainTextIsNotMarkdown(t *testing.T) {
	for _, source := range []string{
		"", "Adds 2 * 3 to snake_case_name.", "Args:\n\n    path: a <file>", "[1] see https://a.example",
		strings.Repeat("a long log\n", MaxBytes),
	} {
		if doc, err := Parse([]byte(source)); doc != nil || err != nil {
			t.Errorf("%.40q gave %v, %v", source, doc, err)
		}
	}
}

func TestLimits(t *testing.T) {
	var staircase string
	for depth := range maxDepth + 1 {
		staircase += strings.Repeat("  ", depth) + "- a\n"
	}
	for source, want := range map[string]error{
		"# " + strings.Repeat("a", MaxBytes-2):                                nil,
		"# " + strings.Repeat("a", MaxBytes-1):                                errTooLarge,
		strings.Repeat(">", maxDepth) + "a":                                   nil,
		strings.Repeat(">", 100_000) + "a":                                    errTooDeep,
		staircase:                                                             errTooDeep,
		strings.Repeat("*a* ", maxMarks/2):                                    nil,
		strings.Repeat("*a* ", maxMarks/2+1):                                  errMarks,
		"# t\n" + strings.Repeat("|-", 500) + strings.Repeat("\na", maxCells): errCells,
	} {
		if doc, err := Parse([]byte(source)); !errors.Is(err, want) || (doc == nil) != (want != nil) {
			t.Errorf("%.40q gave %v, want %v", source, err, want)
		}
	}
}

func TestLayout(t *testing.T) {
	doc := parse(t, "- one **two** three\n\n| a | n |\n|---|--:|\n| bb | 100 |\n\n[go](http://x)")
	layout := doc.Layout(140, tenWide)
	var rows []string
	for _, row := range layout.Rows {
		var text string
		for _, piece := range row.Pieces {
			text += fmt.Sprintf("%.0f:%s", piece.X, doc.Plain.Text[piece.Start:piece.End])
		}
		rows = append(rows, text)
	}
	want := "0:• 22:one 62:two92: |22:three|8:a66:n|8:bb46:100|0:go20: (http://x)"
	mcptest.Equal(t, "rows", strings.Join(rows, "|"), want)
	offset, link := layout.At(12, layout.Height-1)
	mcptest.Equal(t, "text at the point", string(doc.Plain.Text[offset:]), "o (http://x)")
	mcptest.Equal(t, "link", link, "http://x")
	_, link = layout.At(135, layout.Height-1)
	mcptest.Equal(t, "link past the end", link, "")
}

func TestEveryWordIsOnARow(t *testing.T) {
	parts := []string{
		"W", "W", " ", "\n", "\n\n", "    ", "\t", "*", "`", "```", "# ", "- ", "1. ", "> ", "|", "\n|-|-|\n", "[", "](", ")",
		"![", "]: ", "\"", "<", "<!--", "~~", "\\", "[x] ", "---", "\r\n",
	}
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 40).Draw(t, "parts"), "")
		doc, _ := Parse([]byte(source))
		if doc == nil {
			return
		}
		shown := 0
		for _, row := range doc.Layout(rapid.Float32Range(1, 400).Draw(t, "width"), tenWide).Rows {
			for _, piece := range row.Pieces {
				shown += strings.Count(string(doc.Plain.Text[piece.Start:piece.End]), "W")
			}
		}
		if shown < strings.Count(source, "W") {
			t.Fatalf("%q is shown as %q", source, doc.Plain.Text)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for name, source := range map[string]string{
		"description": strings.Repeat("Reads a **file** at `path`.\n\n- one\n- two\n\n", 10),
		"largest":     strings.Repeat("Reads a **file** at `path`.\n\n- one\n- two\n\n", MaxBytes/43),
		"links":       "# t\n\n" + strings.Repeat("[a]("+strings.Repeat("b", 48), maxMarks/2),
		"emphasis":    "# t\n\n" + strings.Repeat("*a_ ", maxMarks/2),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = Parse([]byte(source))
			}
		})
	}
}

func TestRightToLeftTextIsOrderedAcrossFormats(t *testing.T) {
	layout := mcptest.Must(Parse([]byte("אב **גד** הו"))).Layout(500, Metrics{
		RowHeight: 10,
		Advance:   func(rune, Format) float32 { return 10 },
		Measure:   func(text string, _ Format) float32 { return float32(10 * len([]rune(text))) },
	})
	var shown []string
	for _, piece := range layout.Rows[0].Pieces {
		shown = append(shown, layout.Shown(piece))
	}
	mcptest.DeepEqual(t, "from left to right", shown, []string{"הו", " ", "גד", " ", "אב"})
	offset, _ := layout.At(71, 5)
	mcptest.Equal(t, "a click after the first letter", offset, len("א"))
}
