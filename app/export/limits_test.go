package export

import (
	"strings"
	"testing"

	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestTheTextsOfASpanAreCut(t *testing.T) {
	long := strings.Repeat("x", 20_000)
	store := mcptest.Conversation(t,
		`>{"id":"`+long+`","method":"tools/call","params":{"name":"`+long+`"}}`,
		`<{"id":"`+long+`","error":{"code":1,"message":"`+long+`"}}`,
	)
	var otlp strings.Builder
	mcptest.WithinBudget(t, 32<<20, func() {
		mcptest.Equal(t, "the error", OTLP(t.Context(), &otlp, store, secret.Set{}), nil)
	})
	mcptest.Contains(t, otlp.String(), `"`+long[:2000]+`…"`, `"`+("tools/call " + long)[:2000]+`…"`)
	mcptest.Equal(t, "has a longer text", strings.Contains(otlp.String(), long[:2001]), false)
}
