package check

import (
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestTheServerIsBlamedOnlyForItsOwnReply(t *testing.T) {
	const (
		list    = `{"id":1,"method":"tools/list"}`
		good    = `{"id":1,"result":{"tools":[]}}`
		bad     = `{"id":1,"result":{"tools":7}}`
		prompts = `{"id":1,"result":{"prompts":[]}}`
	)
	found := func(lines ...string) string {
		var checker Checker
		checker.Read(t.Context(), mcptest.Conversation(t, append([]string{">" + list}, lines...)...))
		return ruleIDs(checker.Findings())
	}
	fault := found("<" + bad)
	mcptest.Equal(t, "a bad list is a fault", fault != "", true)
	mcptest.Equal(t, "spoilt by the user", found("=you response changed "+good+" "+bad, "<"+bad), "")
	mcptest.Equal(t, "answered by a listener", found("=stub request answered", "<"+bad), "")
	mcptest.Equal(t, "fixed by a listener", found("=fix response changed "+bad+" "+good, "<"+good), fault)
	mcptest.Equal(t, "another request", found("=l request changed "+list+` {"id":1,"method":"prompts/list"}`, "<"+prompts), "")
}
