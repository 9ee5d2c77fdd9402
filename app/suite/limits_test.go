package suite

import (
	"fmt"
	"testing"
	"time"

	"mcploupe/internal/dev/mcptest"
)

func TestAnEndlessAssertionFailsItsCall(t *testing.T) {
	usual := runLimit
	mcptest.Equal(t, "the limit", usual, 10*time.Second)
	runLimit = 50 * time.Millisecond
	defer func() { runLimit = usual }()
	outcome := Outcome{Call: Call{Expect: []string{"until(false; .)"}}, Result: []byte(`{}`)}
	mcptest.WithinBudget(t, 64<<20, func() {
		_, failures := outcome.check(t.Context())
		mcptest.Contains(t, fmt.Sprint(failures), "ran for longer than 50ms")
	})
}
