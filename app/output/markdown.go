package output

import (
	"mime"
	"strings"

	"mcploupe/app/markdown"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
)

// maxResultMarkdown bounds the Markdown of one result together.
const maxResultMarkdown = 4 * markdown.MaxBytes

// mayBeMarkdown is true of a text block, and of a resource whose type or else whose name says so.
func mayBeMarkdown(name, mediaType string) bool {
	switch kind, _, _ := mime.ParseMediaType(mediaType); kind {
	case "text/markdown", "text/x-markdown":
		return true
	case "", "text/plain":
		return name == string(schema.ContentText) || strings.HasSuffix(name, ".md")
	}
	return false
}

// render parses a text's Markdown, if it has any. The remark names a limit that prevented it.
func (p *previewer) render(text []byte) (rendered *markdown.Document, remark string) {
	if len(text) <= markdown.MaxBytes {
		p.parsedBytes += len(text)
		if p.parsedBytes > maxResultMarkdown {
			if markdown.StartsWithMarkup(text) {
				remark = "The Markdown is not rendered: this result's blocks are past the limit of 512 KiB together."
			}
			return nil, remark
		}
	}
	rendered, err := markdown.Parse(text)
	if err != nil {
		return nil, human.Sentence(err.Error())
	}
	return rendered, ""
}
