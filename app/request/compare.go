package request

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"strings"

	"mcploupe/app/document"
	"mcploupe/app/output"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/exchange"
)

// Comparison is how one result differs from another.
type Comparison struct {
	Diff *document.Document
	// Places counts the differences.
	Places int
	// Summary counts the differences, or says why there are none to show.
	Summary string
}

// Compare diffs the content of two results, or their raw JSON if the content is the same.
// Text that only repeats the structured content is left out, so that each difference counts once.
func Compare(before, after *Result) Comparison {
	if reason := cmp.Or(before.whyNotComparable(), after.whyNotComparable()); reason != "" {
		return Comparison{Diff: document.Plain(""), Summary: "Nothing was compared: " + reason + "."}
	}
	diff, places := document.DiffText(before.contentText(after), after.contentText(before))
	if places == 0 {
		diff, places = document.DiffText(diffLines(before.Raw.Whole()), diffLines(after.Raw.Whole()))
	}
	summary := "No differences."
	if places > 0 {
		summary = human.Count(places, "difference") + ": − before, + after"
	} else if before.Digest != after.Digest {
		summary = "The results differ only in masked credentials or in formatting."
	}
	return Comparison{Diff: diff, Places: places, Summary: summary}
}

// whyNotComparable returns "" for a result that has a reply. The result may be nil.
func (r *Result) whyNotComparable() string {
	switch {
	case r != nil && r.Lost:
		return "a result is no longer in the history"
	case r == nil || r.Raw == nil:
		return "a run has no result"
	}
	return ""
}

// contentText keeps a text's line breaks, which raw JSON escapes into one long line.
// It leaves out a block that repeats the structured content, unless the other result's block in that place does not.
func (r *Result) contentText(other *Result) string {
	var parts []string
	repeated := r.structuredParts()
	otherRepeated := other.structuredParts()
	for i, block := range r.Blocks {
		switch text := cmp.Or(block.Tree, block.Text); {
		case text == nil:
			parts = append(parts, fmt.Sprintf("[%s, checksum %08x]", block.Label, crc32.ChecksumIEEE(block.Data)))
		case repeated.has(block) && (i >= len(other.Blocks) || otherRepeated.has(other.Blocks[i])):
		default:
			parts = append(parts, diffLines(text))
		}
	}
	if r.Structured != nil {
		// An escaped line break becomes a real one, so that a long text is still compared line by line.
		lines := strings.NewReplacer(`\\`, `\\`, `\n`, "\\n\n").Replace(diffLines(r.Structured.Whole()))
		parts = append(parts, "[structured content]", lines)
	}
	if r.IsError {
		parts = append(parts, "[tool error]")
	}
	return strings.Join(parts, "\n")
}

// diffLines leaves out JSON's commas, or a member would count as changed when another is added after it.
func diffLines(doc *document.Document) string {
	if doc.IsJSON {
		return strings.ReplaceAll(string(doc.Text), ",\n", "\n")
	}
	return string(doc.Text)
}

// partSet holds texts in the form that canonical gives them.
type partSet map[string]bool

func (s partSet) has(block output.Block) bool {
	return len(s) > 0 && block.Text != nil && s[canonical(block.Text.Text)]
}

// structuredParts returns what servers repeat as text: the whole structured content, a member that it wraps,
// as in {"result": …}, or each element of that member.
func (r *Result) structuredParts() partSet {
	if r.Structured == nil || len(r.Blocks) == 0 {
		return nil
	}
	whole := r.Structured.Whole().Text
	values := []rawjson.Value{whole}
	for _, member := range rawjson.Members(whole) {
		values = append(values, member.Value)
		elements, _ := rawjson.ElementsUpTo(member.Value, len(r.Blocks))
		values = append(values, elements...)
	}
	parts := partSet{}
	for _, value := range values {
		parts[canonical([]byte(rawjson.Plain(value)))] = true
	}
	return parts
}

// canonical makes equal JSON values equal texts. Other text stays as it is.
func canonical(text []byte) string { return string(exchange.Sorted(text)) }
