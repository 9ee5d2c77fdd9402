package reload

import (
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/calls"
	"mcploupe/app/connection"
	"mcploupe/app/runs"
	"mcploupe/internal/dev/mcptest"
)

// repeats restarts the server as a saved file does, and reports whether the last call was made again.
func repeats(f *apptest.Fixture, r *Reloader) bool {
	before := r.runner.Started
	r.restart("server.py")
	f.Until("the decision", func() bool { return r.connection.State == connection.Connected && !r.tools.Loading })
	return r.runner.Started > before
}

func listed(t *testing.T) (*apptest.Fixture, *Reloader) {
	f := apptest.New(t, mcptest.NewUIThread())
	r := newReloader(f)
	f.Connect(r.connection)
	f.Until("the tools", func() bool { return r.tools.Loaded })
	return f, r
}

func TestAnUnmarkedToolIsRepeatedOnlyAfterOptingIn(t *testing.T) {
	f, r := listed(t)
	tool := r.tools.Find("typed")
	tool.Repeatable = true // as if the code had said so before the change
	tool.Run()
	mcptest.Equal(t, "repeated at first", repeats(f, r), false)
	mcptest.Contains(t, r.Skipped(), "did not repeat typed")

	r.RunSkipped()
	mcptest.Equal(t, "the calls after running once", r.runner.Started, 2)
	mcptest.Equal(t, "the notice", r.Skipped(), "")
	mcptest.Equal(t, "repeated after running once", repeats(f, r), false)

	r.AlwaysRepeatSkipped()
	mcptest.Equal(t, "repeated after opting in", repeats(f, r), true)
	mcptest.Equal(t, "the stored opt-in", f.Reopen().Store.Servers[0].Repeat[0], "tools/call typed")
}

func TestAHandWrittenRequestIsJudgedByItsTool(t *testing.T) {
	f, r := listed(t)
	custom := runs.NewCustom(r.runner)
	custom.Send("tools/call", `{"name":"fail"}`)
	mcptest.Equal(t, "an unmarked tool is repeated", repeats(f, r), false)
	custom.Send("tools/call", `{"name":"echo"}`)
	mcptest.Equal(t, "the notice after another call", r.Skipped(), "")
	mcptest.Equal(t, "a read-only tool is repeated", repeats(f, r), true)
	for method, want := range map[string]bool{"resources/read": true, "prompts/list": true, "shop/wipe": false} {
		mcptest.Equal(t, method, r.mayRepeat(runs.Operation{Method: method}), want)
	}
}

func TestSavedCallsAreRepeatedTogetherOrNotAtAll(t *testing.T) {
	f, r := listed(t)
	const file = `{"version":1,"calls":[{"name":"a","tool":"echo"},{"name":"b","tool":"typed"}]}`
	r.connection.Settings.Calls = mcptest.WriteFile(t, f.Store.Home.Join("calls.json"), file)
	saved := calls.New(f.UI, r.connection.Settings, r.runner)
	saved.RunAll()
	f.Until("both calls", func() bool { return len(saved.Calls) == 2 && saved.Calls[1].Checked })
	r.restart("server.py")
	f.Until("the notice", func() bool { return r.Skipped() != "" })
	mcptest.Contains(t, r.Skipped(), "did not repeat typed:")
	mcptest.Equal(t, "the calls", r.runner.Started, 2)
}
