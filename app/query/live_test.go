package query_test

import (
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/query"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestLiveCancelsStaleWorkAndKeepsTheLastOutput(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	live := query.NewLive(f.UI, secret.Set{})
	live.SetResult([]byte(`{"a":"first"}`))
	live.SetExpression("last(repeat(1))")
	live.SetExpression(".a")
	f.Until("the output", func() bool { return live.Output != nil })
	mcptest.Equal(t, "the problem", live.Problem, "")

	live.SetExpression(".a |")
	f.Until("the problem", func() bool { return live.Problem != "" })
	mcptest.Equal(t, "the output", string(live.Output.Document.Text), "first")

	live.SetResult([]byte(`{"a":"second"}`))
	mcptest.Equal(t, "the output of another result", live.Output, nil)
}
