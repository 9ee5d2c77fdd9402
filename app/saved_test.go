package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"mcploupe/app/config"
	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

// reopen starts another app on the same home, as after a crash: the first has had no chance to tidy up.
func (f fixture) reopen() fixture {
	f.ui.Until(f.t, "the save", func() bool {
		select {
		case <-f.diskIdle:
			return !f.saveDue
		default:
			return false
		}
	})
	next := fixtureIn(f.t, f.Home)
	next.Resume()
	return next
}

func (f fixture) listed(server *Server) {
	f.t.Helper()
	f.ui.Until(f.t, "the tools", func() bool { return server.State == Connected && !server.Tools.Loading })
}

func (f fixture) asked(kind QuestionKind) *Question {
	f.t.Helper()
	f.ui.Until(f.t, "the question", func() bool { return len(f.Questions) > 0 })
	mcptest.Equal(f.t, "the kind of question", f.Questions[0].Kind, kind)
	return f.Questions[0]
}

func reply(question *Question, action schema.ElicitAction) {
	if err := question.Answer(action); err != nil {
		panic(err)
	}
}

func TestAllComesBack(t *testing.T) {
	f := newFixture(t)
	server := f.connect(mcptest.Behaviour{})
	echo := item(server.Tools, "echo")
	f.run(echo, `{"count":1}`)
	f.run(echo, `{"count":9007199254740993}`)
	echo.Form().SetJSON(`{"count": 4, "half`)
	echo.Remember()
	server.Tools.Select(item(server.Tools, "big"))
	server.KeepPane("Resources")

	f = f.reopen()
	server = f.Current
	f.listed(server)
	echo = item(server.Tools, "echo")
	echo.Runs.LoadHistory()
	f.ui.Until(t, "the history", func() bool { return echo.Runs.Shown != nil && !echo.Runs.Shown.Result.OnDisk })
	mcptest.Equal(t, "what came back", fmt.Sprintln(server.Pane(), server.Tools.Selected.Key, echo.Form().JSON(), text(echo.Runs.Shown), server.Tools.Changes),
		`Resources big {"count": 4, "half {"count":9007199254740993} []`+"\n")

	var comparison Comparison
	f.Compare(echo.Runs.Shown.Previous(), echo.Runs.Shown, func(found Comparison) { comparison = found })
	f.ui.Until(t, "the comparison", func() bool { return comparison.Diff != nil })
	mcptest.Contains(t, string(comparison.Diff.Text), `-   "count": 1`, `+   "count": 9007199254740993`)

	if f.Add(stdio(mcptest.Behaviour{})) != server {
		t.Error("the same line made a second server")
	}
	f.Forget(server)
	if f = f.reopen(); len(f.Servers) > 0 {
		t.Error("a forgotten server came back")
	}
}

func TestSecretsStayOutOfTheWorkspace(t *testing.T) {
	f, wanted := newFixture(t), stdio(mcptest.Behaviour{})
	wanted.Env = append(wanted.Env, "API_TOKEN=in-the-environment")
	server := f.Add(wanted)
	f.listed(server)
	const arguments = `{"password":"in-an-argument","note":"in-the-environment"}`
	f.run(item(server.Tools, "echo"), arguments)
	item(server.Tools, "echo").Remember()

	f = f.reopen()
	f.listed(f.Current)
	mcptest.NoSecretsUnder(t, filepath.Join(string(f.Home), "workspace"), []string{"in-the-environment", "in-an-argument"})
	mcptest.Equal(t, "the arguments", item(f.Current.Tools, "echo").Form().JSON(), arguments)
	mcptest.Contains(t, fmt.Sprint(f.Current.Target.Env), "API_TOKEN=in-the-environment")

	f.vault.Set(f.Current.vaultKey(), "") // as where there is no keyring
	f = f.reopen()
	question := f.asked(Filling)
	mcptest.Equal(t, "what is asked for", question.Form.Root.Children[0].Name, "API_TOKEN")
	question.Form.Root.Children[0].SetText("typed-again")
	reply(question, schema.ElicitAccept)
	f.listed(f.Current)
}

func TestImportedCommandRunsOnlyOnceAgreedTo(t *testing.T) {
	f, folder := newFixture(t), t.TempDir()
	starts := filepath.Join(folder, "starts")
	write := func(args ...string) string {
		server := stdio(mcptest.Behaviour{StartsFile: starts})
		server.Args = args
		return mcptest.WriteFile(t, filepath.Join(folder, "mcp.json"), `{"mcpServers":{"mine":`+string(config.EntryJSON(server))+`}}`)
	}
	f.ReadConfig(write(), func(found []Found) { f.Import(found[0]) })
	reply(f.asked(Approving), schema.ElicitCancel)
	server := f.Current
	f.ui.Until(t, "the end", func() bool { return server.State == Disconnected })
	if _, err := os.Stat(starts); err == nil {
		t.Fatal("it was started")
	}

	server.Connect()
	reply(f.asked(Approving), schema.ElicitAccept)
	f.listed(server)
	f = f.reopen()
	f.listed(f.Current)

	write("--sneaked-in")
	f.Current.Connect()
	question := f.asked(Approving)
	mcptest.Contains(t, question.During+question.Message, "has changed", "--sneaked-in")
}

func TestSavingCodeRestartsAndRunsTheLastCallAgain(t *testing.T) {
	f, folder := newFixture(t), t.TempDir()
	server := f.connect(mcptest.Behaviour{})
	echo := item(server.Tools, "echo")
	first := f.run(echo, `{"count":1}`)
	server.Watch(folder)
	saves := 0
	f.ui.Until(t, "the second run", func() bool {
		if saves++; server.State == Connected && echo.Runs.Shown == first { // the watcher starts in the background
			mcptest.WriteFile(t, filepath.Join(folder, "server.py"), fmt.Sprint(saves))
			time.Sleep(300 * time.Millisecond)
		}
		return echo.Runs.Shown != first && !echo.Runs.Shown.Running()
	})
	if text(echo.Runs.Shown) != `{"count":1}` || len(mcptest.Records(t, server.Store, capture.KindProcess)) < 2 {
		t.Errorf("the result is %s", text(echo.Runs.Shown))
	}
}

func TestSavedCallsRunInTurn(t *testing.T) {
	f := newFixture(t)
	server := f.connect(mcptest.Behaviour{})
	good := server.CallOf(f.run(item(server.Tools, "echo"), `{"count":1}`))
	bad := good
	bad.Name, bad.Arguments = "other", rawjson.Value(`{"count":2}`)
	path := filepath.Join(t.TempDir(), "calls.json")
	if err := errors.Join(server.SaveCall(path, "", &bad), server.SaveCall(path, "", &good)); err != nil {
		t.Fatal(err)
	}

	f = newFixture(t)
	f.OpenCalls(path, func(server *Server) { server.RunCalls("") })
	reply(f.asked(Approving), schema.ElicitAccept)
	f.ui.Until(t, "the tally", func() bool { return f.Current.CallsTally() == "1 passed, 1 failed" })
	mcptest.Contains(t, f.Current.Calls[0].Report(), "expected", "got", "2")
}
