// Package output turns a result into blocks that can be shown. It does the
// slow work, such as decoding images, so it runs off the UI thread.
package output

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"mime"
	"slices"
	"strings"
	"unicode/utf8"

	"mcploupe/app/document"
	"mcploupe/app/markdown"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// Block is one piece of content.
type Block struct {
	// Label says what it is, such as "image · image/png · 4.2 KB".
	Label string
	// Text is the content as text. Tree is the same, formatted, if it is JSON.
	Text, Tree *document.Document
	// Markdown is Text rendered, if it has Markdown in it.
	Markdown *markdown.Document
	// Image is a preview, which may be smaller than ImageSize. FullImage has every pixel.
	Image     image.Image
	ImageSize image.Point
	// Data is the exact content to save, not masked.
	Data []byte
	// Extension is the file name extension for Data.
	Extension string
	// Link is the URI of a resource link.
	Link string
	// Remark says why the content cannot be shown, or why its Markdown is not rendered.
	Remark string
	// Warning says what is wrong with content that is shown anyway.
	Warning string
}

// MaxShown is how many blocks of one result the window lays out. The Raw tab has them all.
const MaxShown = 50

// Warnings returns each warning of the blocks once.
func Warnings(blocks []Block) (warnings []string) {
	for _, block := range blocks {
		if block.Warning != "" && !slices.Contains(warnings, block.Warning) {
			warnings = append(warnings, block.Warning)
		}
	}
	return warnings
}

// Builder makes blocks with credentials masked in their text.
type Builder struct {
	Secrets secret.Set
	// TextOnly leaves images undecoded and JSON unformatted, for a terminal.
	TextOnly bool

	previews *previewer
}

// Contents returns the blocks of a tool's result.
func (b Builder) Contents(contents []schema.Content) (blocks []Block) {
	b.previews = new(previewer)
	for i, content := range contents {
		blocks = append(blocks, b.at(i).content(content))
	}
	return blocks
}

// Resources returns the blocks of a resource that was read.
func (b Builder) Resources(contents []schema.ResourceContents) (blocks []Block) {
	b.previews = new(previewer)
	for i, resource := range contents {
		blocks = append(blocks, b.at(i).resource(resource))
	}
	return blocks
}

// Messages returns the blocks of a prompt.
func (b Builder) Messages(messages []schema.PromptMessage) (blocks []Block) {
	b.previews = new(previewer)
	for i, message := range messages {
		block := b.at(i).content(message.Content)
		block.Label = b.label(message.Role, block.Label)
		blocks = append(blocks, block)
	}
	return blocks
}

// at returns the builder for the block at an index. One that is not shown needs only its text.
func (b Builder) at(index int) Builder {
	b.TextOnly = b.TextOnly || index >= MaxShown
	return b
}

func (b Builder) label(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, human.Line(b.Secrets.Text(part), 300))
		}
	}
	return strings.Join(kept, " · ")
}

func (b Builder) content(content schema.Content) Block {
	switch {
	case content.Type == schema.ContentText && content.Text != nil:
		return b.text([]byte(*content.Text), "text", "")
	case content.Type == schema.ContentImage || content.Type == schema.ContentAudio:
		return b.binary(content.Data, string(content.Type), content.MIMEType)
	case content.Type == schema.ContentResource && content.Resource != nil:
		return b.resource(*content.Resource)
	case content.Type == schema.ContentLink:
		text := strings.TrimSpace(content.URI + "\n" + content.Description)
		return Block{
			Label: b.label("link", content.Name, content.MIMEType),
			Link:  content.URI,
			Text:  document.Plain(b.Secrets.Text(text)),
		}
	}
	return Block{
		Label:  b.label(string(content.Type), "not supported"),
		Remark: "This block has an unknown type or no content. See the raw result.",
	}
}

func (b Builder) resource(resource schema.ResourceContents) Block {
	switch {
	case resource.Text != nil:
		return b.text([]byte(*resource.Text), resource.URI, resource.MIMEType)
	case resource.Blob != nil:
		return b.binary(*resource.Blob, resource.URI, resource.MIMEType)
	}
	return Block{Label: b.label(resource.URI, resource.MIMEType), Remark: "This resource has neither text nor a blob."}
}

func (b Builder) text(data []byte, name, mediaType string) Block {
	shown := b.Secrets.Bytes(data)
	block := b.file(data, name, mediaType, ".txt")
	block.Text = document.Plain(shown)
	if b.TextOnly {
		return block
	}
	if kind := rawjson.Kind(shown); (kind == '{' || kind == '[') && rawjson.Valid(shown) {
		block.Tree = document.JSON(shown)
		block.Extension = ".json"
	} else if mayBeMarkdown(name, mediaType) {
		block.Markdown, block.Remark = b.previews.render(shown)
	}
	return block
}

func (b Builder) binary(encoded, name, mediaType string) Block {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err == nil {
		return b.decoded(data, name, mediaType)
	}
	data, unpaddedErr := base64.RawStdEncoding.DecodeString(encoded)
	if unpaddedErr != nil {
		offset, _ := errors.AsType[base64.CorruptInputError](err)
		remark := fmt.Sprintf("The server's data is not base64, from character %d on.", int64(offset)+1)
		return Block{Label: b.label(name, mediaType), Remark: remark}
	}
	block := b.decoded(data, name, mediaType)
	block.Warning = "The server's base64 has no padding (=), which some clients reject."
	return block
}

func (b Builder) decoded(data []byte, name, mediaType string) Block {
	if isText(mediaType) && utf8.Valid(data) {
		return b.text(data, name, mediaType)
	}
	block := b.file(data, name, mediaType, ".bin")
	if b.TextOnly {
		return block
	}
	if name != string(schema.ContentImage) && !strings.HasPrefix(mediaType, "image/") {
		block.Remark = "No preview for this type. Save the file to open it in another program."
		return block
	}
	preview, size, err := b.previews.decode(data)
	if err != nil {
		block.Remark = human.Sentence(err.Error())
		return block
	}
	block.Image = preview
	block.ImageSize = size
	block.Label += fmt.Sprintf(" · %d×%d", size.X, size.Y)
	return block
}

// file returns a block that can be saved.
func (b Builder) file(data []byte, name, mediaType, defaultExtension string) Block {
	return Block{
		Label:     b.label(name, mediaType, human.Size(int64(len(data)))),
		Data:      data,
		Extension: extension(mediaType, defaultExtension),
	}
}

func isText(mediaType string) bool {
	name, _, _ := mime.ParseMediaType(mediaType)
	return strings.HasPrefix(name, "text/") || strings.HasSuffix(name, "json") || strings.HasSuffix(name, "xml")
}

var extensions = map[string]string{
	"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp", "image/svg+xml": ".svg",
	"audio/wav": ".wav", "audio/mpeg": ".mp3", "audio/ogg": ".ogg",
	"application/pdf": ".pdf", "application/json": ".json", "application/zip": ".zip", "application/gzip": ".gz",
	"text/markdown": ".md", "text/html": ".html", "text/csv": ".csv",
}

// extension uses only our own table, since a server's text must not become part of a path.
func extension(mediaType, fallback string) string {
	name, _, _ := mime.ParseMediaType(mediaType)
	return cmp.Or(extensions[name], fallback)
}
