// Package output turns a result into blocks that can be shown. It does the
// slow work, such as decoding images, so it runs off the UI thread.
package output

import (
	"encoding/base64"
	"image"
	"mime"
	"strings"
	"unicode/utf8"

	"mcploupe/app/document"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// Block is one piece of content.
type Block struct {
	// Label says what it is, such as "image · image/png · 4.2 KB".
	Label string
	// Text is what there is to read, and Tree the same laid out if it is JSON.
	Text, Tree *document.Document
	Image      image.Image
	// Data is what saving writes, exactly as the server meant it.
	Data []byte
	// Extension is that of a file for Data, from a table of ours.
	Extension string
	// Link is the URI of a resource link.
	Link string
	// Remark says why there is no more to see.
	Remark string
}

// Builder makes blocks with credentials masked in their text.
type Builder struct {
	Secrets secret.Set
	// SkipImages leaves images undecoded, for a terminal.
	SkipImages bool
}

// Contents returns the blocks of a tool's result.
func (b Builder) Contents(contents []schema.Content) (blocks []Block) {
	for _, content := range contents {
		blocks = append(blocks, b.content(content))
	}
	return blocks
}

// Resources returns the blocks of a resource that was read.
func (b Builder) Resources(contents []schema.ResourceContents) (blocks []Block) {
	for _, resource := range contents {
		blocks = append(blocks, b.resource(resource))
	}
	return blocks
}

// Messages returns the blocks of a prompt.
func (b Builder) Messages(messages []schema.PromptMessage) (blocks []Block) {
	for _, message := range messages {
		block := b.content(message.Content)
		block.Label = b.label(message.Role, block.Label)
		blocks = append(blocks, block)
	}
	return blocks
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
		return Block{Label: b.label("link", content.Name, content.MIMEType), Link: content.URI, Text: document.Plain(b.Secrets.Text(text))}
	}
	return Block{Label: b.label(string(content.Type), "not understood"), Remark: "This block is of an unknown type, or lacks its content. The raw result has it as it was sent."}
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
	block := Block{Label: b.label(name, mediaType, human.Size(int64(len(data)))), Text: document.Plain(shown), Data: data, Extension: extension(mediaType, ".txt")}
	if kind := rawjson.Kind(shown); (kind == '{' || kind == '[') && rawjson.Valid(shown) {
		block.Tree, block.Extension = document.JSON(shown), ".json"
	}
	return block
}

func (b Builder) binary(encoded, name, mediaType string) Block {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return Block{Label: b.label(name, mediaType), Remark: "The server's data is not base64: " + err.Error() + "."}
	}
	if isText(mediaType) && utf8.Valid(data) {
		return b.text(data, name, mediaType)
	}
	block := Block{Label: b.label(name, mediaType, human.Size(int64(len(data)))), Data: data, Extension: extension(mediaType, ".bin")}
	if b.SkipImages {
		return block
	}
	if name != string(schema.ContentImage) && !strings.HasPrefix(mediaType, "image/") {
		block.Remark = "There is no preview of this type. Save it to open it in another program."
	} else if block.Image, block.Remark = decodeImage(data); block.Image != nil {
		block.Label, block.Remark = block.Label+" · "+block.Remark, ""
	}
	return block
}

func isText(mediaType string) bool {
	name, _, _ := mime.ParseMediaType(mediaType)
	return strings.HasPrefix(name, "text/") || strings.HasSuffix(name, "json") || strings.HasSuffix(name, "xml")
}

// extension never takes letters from the server, whose text must not become a path.
func extension(mediaType, fallback string) string {
	name, _, _ := mime.ParseMediaType(mediaType)
	known := map[string]string{
		"image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif", "image/webp": ".webp", "image/svg+xml": ".svg",
		"audio/wav": ".wav", "audio/mpeg": ".mp3", "audio/ogg": ".ogg", "application/pdf": ".pdf", "application/json": ".json",
		"application/zip": ".zip", "application/gzip": ".gz", "text/markdown": ".md", "text/html": ".html", "text/csv": ".csv",
	}
	if found, ok := known[name]; ok {
		return found
	}
	return fallback
}
