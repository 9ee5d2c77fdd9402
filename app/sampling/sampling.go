// Package sampling lets the user answer a server's sampling request in place of a model.
package sampling

import (
	"cmp"
	"strings"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// ErrDeclined is the protocol's answer for a request that the user rejects.
var ErrDeclined = &jsonrpc.Error{Code: -1, Message: "User rejected sampling request"}

// Reply returns the result in which the model says text.
func Reply(text string) rawjson.Value {
	return rawjson.MustEncode(struct {
		schema.PromptMessage `json:",inline"`
		Model                string `json:"model"`
		StopReason           string `json:"stopReason"`
	}{schema.PromptMessage{Role: "assistant", Content: schema.Text(text)}, "mcploupe-by-hand", "endTurn"})
}

// Transcript formats a request's conversation, and then its other settings.
func Transcript(params rawjson.Value) string {
	request := rawjson.Members(params)
	var lines []string
	if system := request.Text("systemPrompt"); system != "" {
		lines = append(lines, "system: "+system)
	}
	for _, message := range rawjson.Elements(request.Get("messages")) {
		role := rawjson.Text(rawjson.Get(message, "role"))
		blocks := []rawjson.Value{rawjson.Get(message, "content")}
		if rawjson.Kind(blocks[0]) == '[' {
			blocks = rawjson.Elements(blocks[0])
		}
		for _, block := range blocks {
			content := rawjson.Members(block)
			lines = append(lines, role+": "+cmp.Or(content.Text("text"), "["+content.Text("type")+"]"))
		}
	}
	var settings []string
	rest := request.With("messages", nil).With("systemPrompt", nil).With("_meta", nil).With("task", nil)
	for _, setting := range rest {
		settings = append(settings, setting.Name+" "+human.Cut(rawjson.Plain(setting.Value), 200))
	}
	return strings.TrimSpace(strings.Join(lines, "\n") + "\n\n" + strings.Join(settings, ", "))
}
