package calls_test

import (
	"context"
	"strings"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/calls"
	"mcploupe/app/request"
	"mcploupe/app/runs"
	"mcploupe/app/suite"
	"mcploupe/app/ui"
	"mcploupe/app/workspace"
	"mcploupe/core/schema"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func preview(assertions []string, result *request.Result) ui.Verdict {
	return calls.Preview(context.Background(), suite.Call{Expect: assertions}, nil, result)
}

func TestPreview(t *testing.T) {
	result := request.ParseReply([]byte(`{"total":3}`)).Prepare(secret.NewSet(nil))
	passed := ui.Verdict{Text: "All assertions pass for this result.", Good: true}
	mcptest.Equal(t, "a true assertion", preview([]string{".total == 3"}, result), passed)
	mcptest.Equal(t, "no assertion", preview(nil, result), ui.Verdict{})
	mcptest.Equal(t, "no result", preview([]string{"true"}, nil), ui.Verdict{})
	mcptest.Equal(t, "a notification", preview([]string{"true"}, &request.Result{}), ui.Verdict{})

	failed := preview([]string{".total == 3", ".total == 4", ".total =="}, result)
	mcptest.Contains(t, failed.Text, "✗ .total == 4\n", "got      3", "an expression in jq")
	if !failed.Bad || failed.Good || strings.Count(failed.Text, "✗") != 2 {
		t.Errorf("got %+v", failed)
	}
}

func TestAFailedRunIsSavedUnderAnUnusedName(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{}))
	list := calls.New(f.UI, conn.Settings, runs.NewRunner(f.UI, conn))
	f.Until("the disk", f.Store.Idle)
	mcptest.Equal(t, "the error without a file", list.Err, nil)

	run := &runs.Run{
		Request: workspace.Request{Method: schema.MethodGetPrompt, Name: "greet"},
		Result:  &request.Result{Facts: workspace.Facts{IsError: true}},
	}
	for range 2 {
		mcptest.Equal(t, "the error", list.Save(list.File(), "", new(list.FromRun(run))), nil)
		f.Until("the disk", f.Store.Idle)
	}
	mcptest.Equal(t, "the name", list.Calls[1].Name, "greet 2")
	mcptest.Equal(t, "the subject", list.Calls[1].Subject(), "prompts/get greet")
	mcptest.Equal(t, "the report", list.Calls[1].Report(), "○ the call fails")
	mcptest.Equal(t, "the file's server", mcptest.Must(calls.ServerFor(f.Store, list.File())), conn.Settings)
}
