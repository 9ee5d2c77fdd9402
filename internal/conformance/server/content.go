package main

import (
	"encoding/base64"

	"mcploupe/assets"
	"mcploupe/core/schema"
)

// silence is a WAV file of two samples, at 8 kHz and 8 bits.
const silence = "RIFF\x26\x00\x00\x00WAVE" +
	"fmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00" +
	"data\x02\x00\x00\x00\x80\x80"

var (
	image = media(schema.ContentImage, "image/png", assets.Icon)
	audio = media(schema.ContentAudio, "audio/wav", []byte(silence))
)

func media(kind schema.ContentType, mediaType string, data []byte) schema.Content {
	return schema.Content{Type: kind, MIMEType: mediaType, Data: base64.StdEncoding.EncodeToString(data)}
}

func embedded(uri, mediaType, text string) schema.Content {
	contents := schema.ResourceContents{URI: uri, MIMEType: mediaType, Text: &text}
	return schema.Content{Type: schema.ContentResource, Resource: &contents}
}

func textResult(text string) schema.ToolResult {
	return schema.ToolResult{Content: []schema.Content{schema.Text(text)}}
}

func userMessages(blocks ...schema.Content) (messages []schema.PromptMessage) {
	for _, block := range blocks {
		messages = append(messages, schema.PromptMessage{Role: "user", Content: block})
	}
	return messages
}
