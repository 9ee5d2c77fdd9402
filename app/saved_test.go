package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcploupe/app/config"
	"mcploupe/app/connection"
	"mcploupe/app/imports"
	"mcploupe/app/question"
	"mcploupe/app/request"
	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

// reopen starts another app on the same home, as after a crash: the first has had no chance to tidy up.
func (f fixture) reopen() fixture {
	f.ui.Until(f.t, "the save", f.Saved.Idle)
	next := fixtureIn(f.t, f.Home)
	next.Resume()
	return next
}

func (f fixture) listed(server *Entry) {
	f.t.Helper()
	f.ui.Until(f.t, "the tools", func() bool { return server.State() == connection.Connected && !server.Client.Catalogs.Tools.Loading })
}

func (f fixture) asked(kind question.Kind) *question.Question {
	f.t.Helper()
	f.ui.Until(f.t, "the question", func() bool { return len(f.Questions.Open) > 0 })
	mcptest.Equal(f.t, "the kind of question", f.Questions.Open[0].Kind, kind)
	return f.Questions.Open[0]
}

func reply(asked *question.Question, action schema.ElicitAction) {
	if err := asked.Answer(action); err != nil {
		panic(err)
	}
}

func TestAllComesBack(t *testing.T) {
	f := newFixture(t)
	server := f.connect(mcptest.Behaviour{})
	echo := server.Client.Catalogs.Tools.Find("echo")
	f.run(echo, `{"count":1}`)
	f.run(echo, `{"count":9007199254740993}`)
	echo.Form().SetJSON(`{"count": 4, "half`)
	echo.Save()
	server.Client.Catalogs.Tools.Select(server.Client.Catalogs.Tools.Find("big"))
	server.Client.Settings.Pane = "Resources"

	f = f.reopen()
	server = f.Current
	f.listed(server)
	echo = server.Client.Catalogs.Tools.Find("echo")
	echo.Runs.Load()
	f.ui.Until(t, "the history", func() bool { return echo.Runs.Shown != nil && !echo.Runs.Shown.Result.OnDisk })
	mcptest.Equal(t, "what came back", fmt.Sprintln(server.Client.Settings.Pane, server.Client.Catalogs.Tools.Selected.Key, echo.Form().JSON(), text(echo.Runs.Shown), server.Client.Catalogs.Tools.Changes),
		`Resources big {"count": 4, "half {"count":9007199254740993} []`+"\n")

	var comparison request.Comparison
	echo.Runs.Shown.CompareWith(echo.Runs.Shown.Previous(), func(found request.Comparison) { comparison = found })
	f.ui.Until(t, "the comparison", func() bool { return comparison.Diff != nil })
	mcptest.Contains(t, string(comparison.Diff.Text), `-   "count": 1`, `+   "count": 9007199254740993`)

	if f.Add(stdio(mcptest.Behaviour{})) != server {
		t.Error("the same line made a second server")
	}
	f.RemoveServer(server.Client.Settings)
	f = f.reopen()
	if len(f.Saved.Servers) > 0 {
		t.Error("a removed server came back")
	}
}

func TestSecretsStayOutOfTheWorkspace(t *testing.T) {
	f, wanted := newFixture(t), stdio(mcptest.Behaviour{})
	wanted.Env = append(wanted.Env, "API_TOKEN=in-the-environment")
	server := f.Add(wanted)
	f.listed(server)
	const arguments = `{"password":"in-an-argument","note":"in-the-environment"}`
	f.run(server.Client.Catalogs.Tools.Find("echo"), arguments)
	server.Client.Catalogs.Tools.Find("echo").Save()

	f = f.reopen()
	f.listed(f.Current)
	mcptest.NoSecretsUnder(t, filepath.Join(string(f.Home), "workspace"), []string{"in-the-environment", "in-an-argument"})
	mcptest.Equal(t, "the arguments", f.Current.Client.Catalogs.Tools.Find("echo").Form().JSON(), arguments)
	mcptest.Contains(t, fmt.Sprint(f.Current.Client.Settings.Target.Env), "API_TOKEN=in-the-environment")

	f.Saved.Vault.Set("server "+f.Current.Client.Settings.Folder.ID, "") // as where there is no keyring
	f = f.reopen()
	asked := f.asked(question.Variables)
	mcptest.Equal(t, "what is asked for", asked.Form.Root.Children[0].Name, "API_TOKEN")
	asked.Form.Root.Children[0].SetText("typed-again")
	reply(asked, schema.ElicitAccept)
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
	f.ReadConfig(write(), func(found []imports.Found) { f.Import(found[0]) })
	reply(f.asked(question.Approval), schema.ElicitCancel)
	server := f.Current
	f.ui.Until(t, "the end", func() bool { return server.State() == connection.Disconnected })
	if _, err := os.Stat(starts); err == nil {
		t.Fatal("it was started")
	}

	server.Client.Connection.Connect()
	reply(f.asked(question.Approval), schema.ElicitAccept)
	f.listed(server)
	f = f.reopen()
	f.listed(f.Current)

	write("--sneaked-in")
	f.Current.Client.Connection.Connect()
	asked := f.asked(question.Approval)
	mcptest.Contains(t, asked.During+asked.Message, "has changed", "--sneaked-in")
}

func TestImportedServerWarnsThatHeadersHelperIsNotRun(t *testing.T) {
	f := newFixture(t)
	entry := `{"url": "http://` + mcptest.FreeAddress(t) + `/mcp", "headersHelper": "helper"}`
	path := mcptest.WriteFile(t, filepath.Join(t.TempDir(), "mcp.json"), entry)
	f.ReadConfig(path, func(found []imports.Found) { f.Import(found[0]) })
	asked := f.asked(question.Approval)
	mcptest.Contains(t, asked.Message, "headersHelper is not run", "--header")
	reply(asked, schema.ElicitAccept)
	f.ui.Until(t, "the warning", func() bool { return strings.Contains(f.UI.Status, "headersHelper is not run") })
}

func TestSavingCodeRestartsAndRunsTheLastCallAgain(t *testing.T) {
	f, folder := newFixture(t), t.TempDir()
	server := f.connect(mcptest.Behaviour{})
	echo := server.Client.Catalogs.Tools.Find("echo")
	first := f.run(echo, `{"count":1}`)
	server.Client.Reloader.Watch(folder)
	saves := 0
	f.ui.Until(t, "the second run", func() bool {
		saves++
		settled := server.State() == connection.Connected && !echo.Catalog.Loading
		if settled && echo.Runs.Shown == first { // the watcher starts in the background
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
	good := server.Client.Calls.FromRun(f.run(server.Client.Catalogs.Tools.Find("echo"), `{"count":1}`))
	bad := good
	bad.Name, bad.Arguments = "other", rawjson.Value(`{"count":2}`)
	path := filepath.Join(t.TempDir(), "calls.json")
	if err := errors.Join(server.Client.Calls.Save(path, "", &bad), server.Client.Calls.Save(path, "", &good)); err != nil {
		t.Fatal(err)
	}

	f = newFixture(t)
	f.OpenCalls(path).Client.Calls.RunAll()
	reply(f.asked(question.Approval), schema.ElicitAccept)
	f.ui.Until(t, "the tally", func() bool { return f.Current.Client.Calls.Summary() == "1 passed, 1 failed" })
	mcptest.Contains(t, f.Current.Client.Calls.Calls[0].Report(), "expected", "got", "2")
}
