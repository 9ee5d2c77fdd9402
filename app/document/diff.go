package document

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"mcploupe/internal/base/rawjson"
)

// diffContext is how many unchanged lines stand around each change.
const diffContext = 8

// Diff returns how one JSON value became another, line by line, and the number of places that differ.
func Diff(before, after []byte) (doc *Document, places int) {
	return DiffText(string(rawjson.Indent(before)), string(rawjson.Indent(after)))
}

// DiffText is Diff for text as it is.
func DiffText(before, after string) (doc *Document, places int) {
	old := withEnding(before)
	edits := udiff.Lines(old, withEnding(after))
	unified, _ := udiff.ToUnifiedDiff("", "", old, edits, diffContext) // the edits were made from this text
	var text strings.Builder
	for i, hunk := range unified.Hunks {
		if i > 0 || hunk.FromLine > 1 {
			text.WriteString("  ⋯\n")
		}
		for _, line := range hunk.Lines {
			text.WriteString(map[udiff.OpKind]string{udiff.Delete: "- ", udiff.Insert: "+ ", udiff.Equal: "  "}[line.Kind] + line.Content)
		}
	}
	doc = Plain(text.String())
	doc.IsDiff = true
	return doc, len(edits)
}

func withEnding(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}
