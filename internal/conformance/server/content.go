package main

import (
	"encoding/base64"

	"mcploupe/assets"
	"mcploupe/core/schema"
)

// silence is a WAV file of two samples, at 8 kHz and 8 bits.
const silence = "RIFF\x26\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00data\x02\x00\x00\x00\x80\x80"

var (
	image = schema.Content{Type: schema.ContentImage, MIMEType: "image/png", Data: base64.StdEncoding.EncodeToString(assets.Icon)}
	audio = schema.Content{Type: schema.ContentAudio, MIMEType: "audio/wav", Data: base64.StdEncoding.EncodeToString([]byte(silence))}
)

func embedded(uri, mediaType, text string) schema.Content {
	return schema.Content{Type: schema.ContentResource, Resource: &schema.ResourceContents{URI: uri, MIMEType: mediaType, Text: &text}}
}

func says(text string) schema.ToolResult {
	return schema.ToolResult{Content: []schema.Content{schema.Text(text)}}
}

func fromUser(blocks ...schema.Content) (messages []schema.PromptMessage) {
	for _, block := range blocks {
		messages = append(messages, schema.PromptMessage{Role: "user", Content: block})
	}
	return messages
}
