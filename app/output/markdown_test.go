package output

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"

	"mcploupe/app/markdown"
	"mcploupe/core/schema"
	"mcploupe/internal/dev/mcptest"
)

func TestOnlyMarkdownIsRendered(t *testing.T) {
	text := "# Title"
	resources := Builder{}.Resources([]schema.ResourceContents{
		{URI: "a:b", MIMEType: "text/markdown; charset=utf-8", Text: &text},
		{URI: "file:///README.md", Text: &text},
		{URI: "file:///a.py", MIMEType: "text/x-python", Text: &text},
		{URI: "a:b", MIMEType: "text/plain", Text: &text},
	})
	contents := Builder{}.Contents([]schema.Content{schema.Text(text), schema.Text("plain"), schema.Text(`["**a**"]`)})
	var rendered []bool
	for _, block := range append(resources, contents...) {
		rendered = append(rendered, block.Markdown != nil)
	}
	if want := []bool{true, true, false, false, true, false, false}; !slices.Equal(rendered, want) {
		t.Errorf("rendered %v, want %v", rendered, want)
	}
}

func TestMarkdownPastALimitSaysSo(t *testing.T) {
	largest := "# " + strings.Repeat("a", markdown.MaxBytes-2)
	contents := append(slices.Repeat([]schema.Content{schema.Text(largest)}, 5), schema.Text(largest+"a"))
	blocks := Builder{}.Contents(contents)
	mcptest.Equal(t, "the fourth is rendered", blocks[3].Markdown != nil, true)
	mcptest.Contains(t, blocks[4].Remark, "512 KiB together")
	mcptest.Contains(t, blocks[5].Remark, "128 KiB")
}

func TestFullImageHasThePixelsThatThePreviewLacks(t *testing.T) {
	var data bytes.Buffer
	if err := png.Encode(&data, image.NewGray(image.Rect(0, 0, 2*previewSide, 4))); err != nil {
		t.Fatal(err)
	}
	content := schema.Content{Type: schema.ContentImage, Data: base64.StdEncoding.EncodeToString(data.Bytes())}
	block := Builder{}.Contents([]schema.Content{content})[0]
	mcptest.Equal(t, "preview", block.Image.Bounds().Dx(), previewSide)
	mcptest.Equal(t, "full", block.FullImage().Bounds().Size(), image.Pt(2*previewSide, 4))
}
