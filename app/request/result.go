package request

import (
	"hash/crc32"
	"slices"

	"mcploupe/app/cost"
	"mcploupe/app/document"
	"mcploupe/app/output"
	"mcploupe/app/table"
	"mcploupe/app/workspace"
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
	// JSON is the whole reply, masked. It is nil if there is none in memory.
	JSON rawjson.Value

	secrets secret.Set
}

// Tables finds the result's arrays of objects. For a large result, call it off the UI thread.
func (r *Result) Tables() []table.Source { return table.WithRows(table.InResult(r.JSON, r.secrets)) }

// Prepare masks secrets and lays the reply out. It is slow, so call it off the UI thread.
func (r Reply) Prepare(secrets secret.Set) *Result {
	builder := output.Builder{Secrets: secrets}
	result := &Result{
		secrets: secrets,
		Blocks:  slices.Concat(builder.Contents(r.Content), builder.Resources(r.Contents), builder.Messages(r.Messages)),
		Facts: workspace.Facts{
			Size:    int64(len(r.Raw)),
			Digest:  crc32.ChecksumIEEE(r.Raw),
			IsError: r.IsError,
			Checked: r.checked,
		},
	}
	if r.Raw != nil {
		result.JSON = secrets.Bytes(r.Raw)
		result.Raw = document.JSONLater(result.JSON)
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
