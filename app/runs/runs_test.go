package runs_test

import (
	"errors"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/connection"
	"mcploupe/app/runs"
	"mcploupe/app/workspace"
	"mcploupe/core/schema"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func TestHistoryKeepsItsLimitButNeverDropsARunningCall(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{}))
	f.Connect(conn)
	runner := runs.NewRunner(f.UI, conn)
	history := runner.NewHistory("")
	history.Start(workspace.Request{Method: schema.MethodCallTool, Name: "hang"})
	hanging := history.Shown
	for range workspace.KeptRuns {
		history.Reject("Invalid", errors.New("not JSON"))
	}
	mcptest.Equal(t, "the runs", len(history.All), workspace.KeptRuns)
	mcptest.Equal(t, "the oldest finished run", history.All[1].Number, 3)
	mcptest.Equal(t, "the run to cancel", history.Running(), hanging)

	f.Until("progress", func() bool { return hanging.Progress != nil })
	hanging.Cancel()
	f.Until("the cancellation", hanging.Cancelled)
	mcptest.Equal(t, "the newest running call", runner.Newest(), nil)
}

func TestCustomRequestWithBadParamsIsNotSent(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{}))
	custom := runs.NewCustom(runs.NewRunner(f.UI, conn))
	custom.Send("tools/list", "[1]")
	mcptest.Equal(t, "the problem", custom.Runs.Shown.Problem.Title, "The params are not a JSON object")
	mcptest.Equal(t, "CanRepeat", custom.Runs.Shown.CanRepeat(), false)
	mcptest.Equal(t, "the state", conn.State, connection.Disconnected)

	custom.Send(" tools/list ", " ")
	f.Until("the result", func() bool { return custom.Runs.Shown.Result != nil })
	mcptest.Equal(t, "the title", custom.Runs.Shown.Title(), "tools/list, run 2")
	mcptest.Equal(t, "the previous result", custom.Runs.Shown.Previous(), nil)
}
