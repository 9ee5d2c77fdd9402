package request

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"mcploupe/app/cost"
	"mcploupe/app/document"
	"mcploupe/app/output"
	"mcploupe/app/workspace"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// Result is a reply that is ready for display. A notification's has size 0.
type Result struct {
	workspace.Facts
	// OnDisk says that only the facts are in memory.
	OnDisk bool
	// Lost says that the reply could not be read back from the history.
	Lost   bool
	Blocks []output.Block
	Raw    *document.Document
	// Structured is nil for a result without structured content.
	Structured *document.Document
}

// Prepare masks secrets and lays the reply out. It is slow, so call it off the UI thread.
func (r Reply) Prepare(secrets secret.Set) *Result {
	builder := output.Builder{Secrets: secrets}
	result := &Result{
		Blocks: slices.Concat(builder.Contents(r.Content), builder.Resources(r.Contents), builder.Messages(r.Messages)),
		Facts: workspace.Facts{
			Size:    int64(len(r.Raw)),
			Digest:  crc32.ChecksumIEEE(r.Raw),
			IsError: r.IsError,
			Checked: r.checked,
		},
	}
	if r.Raw != nil {
		result.Raw = document.JSONLater(secrets.Bytes(r.Raw))
	}
	if r.Structured != nil {
		result.Structured = document.JSONLater(secrets.Bytes(r.Structured))
	}
	if r.Contents != nil {
		result.Cache = output.CacheHint(rawjson.Members(r.Raw))
	}
	for _, warning := range r.warnings {
		result.Warnings = append(result.Warnings, secrets.Text(warning))
	}
	result.Warnings = append(result.Warnings, output.Warnings(result.Blocks)...)
	// Only text is counted, since the cost of an image depends on the model.
	for _, block := range result.Blocks {
		if block.Text != nil {
			result.Tokens += cost.Tokens(block.Text.Text)
		}
	}
	if len(result.Blocks) == 0 {
		result.Tokens = cost.Tokens(r.Structured)
	}
	return result
}

// Comparison is how one result differs from another.
type Comparison struct {
	Diff *document.Document
	// Places counts the differences.
	Places int
	// Summary counts the differences, or says why there are none to show.
	Summary string
}

// Compare diffs the content of two results, or their raw JSON if the content is the same.
func Compare(before, after *Result) Comparison {
	if reason := cmp.Or(before.whyNotComparable(), after.whyNotComparable()); reason != "" {
		return Comparison{Diff: document.Plain(""), Summary: "Nothing was compared: " + reason + "."}
	}
	diff, places := document.DiffText(before.contentText(), after.contentText())
	if places == 0 {
		diff, places = document.DiffText(string(before.Raw.Whole().Text), string(after.Raw.Whole().Text))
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
func (r *Result) contentText() string {
	var parts []string
	for _, block := range r.Blocks {
		if text := cmp.Or(block.Tree, block.Text); text != nil {
			parts = append(parts, string(text.Text))
		} else {
			parts = append(parts, fmt.Sprintf("[%s, checksum %08x]", block.Label, crc32.ChecksumIEEE(block.Data)))
		}
	}
	if r.Structured != nil {
		parts = append(parts, "[structured content]", string(r.Structured.Whole().Text))
	}
	if r.IsError {
		parts = append(parts, "[tool error]")
	}
	return strings.Join(parts, "\n")
}
