package sampling

import (
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestTranscriptHasTheConversationAndThenTheSettings(t *testing.T) {
	got := Transcript([]byte(`{"systemPrompt":"Be brief.","maxTokens":50,"_meta":{},"messages":[
		{"role":"user","content":{"type":"text","text":"What is this?"}},
		{"role":"user","content":[{"type":"image"}]}]}`))
	mcptest.Equal(t, "transcript", got, "system: Be brief.\nuser: What is this?\nuser: [image]\n\nmaxTokens 50")
}

func TestReplyIsAnAssistantMessage(t *testing.T) {
	mcptest.Contains(t, string(Reply("An owl.")), `"role":"assistant"`, `"text":"An owl."`, `"stopReason":"endTurn"`)
}
