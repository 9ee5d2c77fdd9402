package runs_test

import (
	"errors"
	"strings"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/connection"
	"mcploupe/app/runs"
	"mcploupe/app/workspace"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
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

func echo(arguments string) workspace.Request {
	return workspace.Request{Method: schema.MethodCallTool, Name: "echo", Arguments: []byte(arguments)}
}

func TestEveryCallMadeWhileConnectingWaitsAndIsSent(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	runner := runs.NewRunner(f.UI, f.Connection(mcptest.Stdio(mcptest.Behaviour{})))
	var made []*runs.Run
	for range 3 {
		history := runner.NewHistory("")
		history.Start(echo(`{}`))
		mcptest.Equal(t, "Waiting", history.Shown.Waiting, true)
		made = append(made, history.Shown)
	}
	made[1].Cancel()
	f.Until("both results", func() bool { return made[0].Result != nil && made[2].Result != nil })
	mcptest.Equal(t, "the second is cancelled", made[1].Cancelled(), true)
	mcptest.Equal(t, "its row in the log", made[1].Exchange, 0)
}

func TestAWaitingCallSaysWhyItWasNotSent(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	conn := f.Connection(transport.Stdio{Command: "no-such-server"})
	runner := runs.NewRunner(f.UI, conn)
	history := runner.NewHistory("")
	history.Start(echo(`{}`))
	f.Until("the failure", func() bool { return !history.Shown.Running() })
	mcptest.Equal(t, "the problem", history.Shown.Problem, conn.Problem)

	history.Start(echo(`{}`))
	conn.Disconnect()
	mcptest.Equal(t, "cancelled by disconnecting", history.Shown.Cancelled(), true)
	mcptest.Equal(t, "the newest running call", runner.Newest(), nil)
}

func TestACredentialThatWasNotSavedIsAskedFor(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	history := runs.NewRunner(f.UI, f.Connection(mcptest.Stdio(mcptest.Behaviour{}))).NewHistory("tool echo")
	history.Start(echo(`{"pageToken":"page-two","db":"postgres://u:hunter22@h/db"}`))
	f.Until("the saved result", func() bool { return history.Shown.Result != nil && f.Store.Idle() })
	f.Store.Servers[0].Save()

	f = f.Reopen()
	history = runs.NewRunner(f.UI, f.ConnectionTo(f.Store.Servers[0])).NewHistory("tool echo")
	history.Load()
	f.Until("the history", func() bool { return history.Shown != nil })
	saved := string(history.Shown.Request.Arguments)
	mcptest.Equal(t, "the saved arguments", saved, `{"pageToken":"page-two","db":"postgres://u:[masked]@h/db"}`)
	history.Shown.Repeat()
	if failure := history.Shown.Problem; failure == nil || !strings.Contains(failure.Detail, `"db"`) {
		t.Fatalf("the problem is %+v", failure)
	}

	history.Start(echo(`{"db":"\u005bmasked]"}`))
	f.Until("the result with the word escaped", func() bool { return history.Shown.Result != nil })
}
