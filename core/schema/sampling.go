package schema

import "mcploupe/internal/base/rawjson"

// Sampling is a server's request for a message from the client's model.
type Sampling struct {
	Messages     []PromptMessage `json:"messages"`
	SystemPrompt string          `json:"systemPrompt,omitzero"`
	MaxTokens    int             `json:"maxTokens"`
}

// SamplingResult is what the model said. A lone block is read as a list of one.
type SamplingResult struct {
	Role       string    `json:"role"`
	Content    []Content `json:"content"`
	Model      string    `json:"model"`
	StopReason string    `json:"stopReason,omitzero"`
}

// UnmarshalJSON reads a message with several blocks as one message for each.
func (s *Sampling) UnmarshalJSON(raw []byte) error {
	type plain Sampling
	if messages := rawjson.Get(raw, "messages"); rawjson.Kind(messages) == '[' {
		var split []rawjson.Value
		for _, message := range rawjson.Elements(messages) {
			blocks := rawjson.Get(message, "content")
			if rawjson.Kind(blocks) != '[' {
				split = append(split, message)
				continue
			}
			role := rawjson.Object{}.With("role", rawjson.Get(message, "role"))
			for _, block := range rawjson.Elements(blocks) {
				split = append(split, role.With("content", block).Raw())
			}
		}
		raw = rawjson.Set(raw, rawjson.Array(split), "messages")
	}
	return rawjson.Decode(raw, (*plain)(s))
}

// UnmarshalJSON takes the content as one block or as a list.
func (r *SamplingResult) UnmarshalJSON(raw []byte) error {
	type plain SamplingResult
	if content := rawjson.Get(raw, "content"); rawjson.Kind(content) == '{' {
		raw = rawjson.Set(raw, rawjson.Array([]rawjson.Value{content}), "content")
	}
	return rawjson.Decode(raw, (*plain)(r))
}
