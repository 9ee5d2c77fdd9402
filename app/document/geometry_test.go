package document

import (
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func oneRow(doc *Document) (*Layout, Row) {
	layout := NewLayout(doc, func(rune) float32 { return 10 })
	layout.SetWidth(1000)
	return layout, layout.Row(0)
}

func TestRightToLeftTextIsDrawnInVisualOrder(t *testing.T) {
	for text, want := range map[string][]string{
		"plain text":           {"plain text"},
		"אב, גד!":              {"!", "גד", " ", ",", "אב"},
		"אב (גד)":              {"(", "גד", ")", " ", "אב"},
		"مرحبا 12 بك abc":      {"abc", " ", "بك", " ", "12", " ", "مرحبا"},
		"say אב 1.5 גד 7 now":  {"say ", "7", " ", "גד", " ", "1.5", " ", "אב", " now"},
		"a\u202eb אב\u2029 גד": {"a\ufffdb ", "גד", " ", "\ufffd", "אב"},
	} {
		var shown []string
		for _, run := range VisualOrder(text) {
			shown = append(shown, run.Shown([]byte(text)))
		}
		mcptest.DeepEqual(t, text, shown, want)
	}
}

func TestRightToLeftStringsKeepTheirPlacesInJSON(t *testing.T) {
	layout, row := oneRow(Editable(`["אב", "גד"]`, true))
	var shown []string
	for _, piece := range layout.Pieces(row) {
		shown = append(shown, piece.Shown(layout.Doc.Text))
	}
	mcptest.DeepEqual(t, "pieces", shown, []string{"[", `"`, "אב", `"`, ", ", `"`, "גד", `"`, "]"})
}

func TestRightToLeftTextIsSelectedWhereItIsDrawn(t *testing.T) {
	const text = "ab مرحبا cd"
	layout, row := oneRow(Plain(text))
	word := strings.Index(text, "مرحبا")
	afterTwoLetters := word + len("مر")
	mcptest.DeepEqual(t, "the first two letters", layout.Cover(row, word, afterTwoLetters), []Stretch{{60, 20}})
	mcptest.DeepEqual(t, "from the start", layout.Cover(row, 0, afterTwoLetters), []Stretch{{0, 30}, {60, 20}})
	mcptest.DeepEqual(t, "everything", layout.Cover(row, 0, len(text)), []Stretch{{0, 110}})
	mcptest.Equal(t, "the caret", layout.XAt(row, afterTwoLetters), 60)
	mcptest.Equal(t, "a click", layout.OffsetAt(row, 62), afterTwoLetters)
}

func TestAMarkStaysWithItsLetter(t *testing.T) {
	layout, row := oneRow(Plain("e\u0301e\u0301e\u0301e\u0301e\u0301"))
	for x := range 60 {
		mcptest.Equal(t, "a click between whole characters", layout.OffsetAt(row, float32(x))%3, 0)
	}
	layout.SetWidth(40)
	mcptest.Equal(t, "the second row", layout.Row(1).Start, 12)
}

func TestTypedJSONIsColoredAcrossRows(t *testing.T) {
	layout, _ := oneRow(Editable(`{"key":"abc\"defgh","n":12} "open`+"\n1", true))
	layout.SetWidth(120)
	styled := map[Style]string{}
	for index := range layout.Rows() {
		for _, span := range layout.Spans(layout.Row(index)) {
			styled[span.Style] += string(layout.Doc.Text[span.Start:span.End])
		}
	}
	want := map[Style]string{Key: `"key""n"`, String: `"abc\"defgh""open`, Literal: "121", Ordinary: "{:,:} "}
	mcptest.DeepEqual(t, "text by style", styled, want)
}
