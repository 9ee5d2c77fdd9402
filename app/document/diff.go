package document

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"mcploupe/internal/base/rawjson"
)

// diffContext is how many unchanged lines are shown around each change.
const diffContext = 8

var diffPrefixes = map[udiff.OpKind]string{udiff.Delete: "- ", udiff.Insert: "+ ", udiff.Equal: "  "}

// Diff returns how one JSON value became another, line by line, and the number of changes.
func Diff(before, after []byte) (doc *Document, changes int) {
	return DiffText(diffLines(before), diffLines(after))
}

// diffLines leaves out the commas between lines, or a member would count as changed when another is added after it.
func diffLines(value []byte) string {
	return strings.ReplaceAll(string(rawjson.Indent(value)), ",\n", "\n")
}

// DiffText is Diff for plain text.
func DiffText(before, after string) (doc *Document, changes int) {
	old := withNewline(before)
	edits := udiff.Lines(old, withNewline(after))
	unified, _ := udiff.ToUnifiedDiff("", "", old, edits, diffContext) // the edits were made from this text
	var text strings.Builder
	for i, hunk := range unified.Hunks {
		if i > 0 || hunk.FromLine > 1 {
			text.WriteString("  ⋯\n")
		}
		for _, line := range hunk.Lines {
			text.WriteString(diffPrefixes[line.Kind] + line.Content)
		}
	}
	doc = Plain(text.String())
	doc.IsDiff = true
	return doc, len(edits)
}

func withNewline(text string) string {
	if text == "" {
		return ""
	}
	return text + "\n"
}
