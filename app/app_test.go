package app

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcploupe/app/catalog"
	"mcploupe/app/connection"
	"mcploupe/app/home"
	"mcploupe/app/runs"
	"mcploupe/app/target"
	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

type fixture struct {
	*App
	t  *testing.T
	ui mcptest.UIThread
}

func newFixture(t *testing.T) fixture { return fixtureIn(t, home.Dir(t.TempDir())) }

func fixtureIn(t *testing.T, dir home.Dir) fixture {
	f := fixture{t: t, ui: mcptest.NewUIThread()}
	f.App = New(dir, f.ui.Post)
	t.Cleanup(f.Close)
	return f
}

func stdio(behaviour mcptest.Behaviour) target.Target {
	process, server := mcptest.Stdio(behaviour), target.Default()
	server.Command, server.Env, server.Retries = process.Command, process.Env, 0
	return server
}

func (f fixture) connect(behaviour mcptest.Behaviour) *Entry {
	server := f.Add(stdio(behaviour))
	f.ui.Until(f.t, "the lists", func() bool { return server.Client.Catalogs.Tools.Loaded && server.Client.Catalogs.Resources.Loaded })
	return server
}

func (f fixture) run(item *catalog.Item, arguments string) *runs.Run {
	before := item.Runs.Shown
	item.Form().SetJSON(arguments)
	item.Run()
	f.ui.Until(f.t, "the result", func() bool { return item.Runs.Shown != before && !item.Runs.Shown.Running() })
	return item.Runs.Shown
}

func text(run *runs.Run) string { return string(run.Result.Blocks[0].Text.Text) }

func TestCapabilityThatIsNotOfferedIsNotAsked(t *testing.T) {
	server := newFixture(t).connect(mcptest.Behaviour{})
	for _, message := range mcptest.Messages(t, server.Store, capture.ToServer) {
		if message.Method == schema.MethodListPrompts {
			t.Error("the prompts were listed")
		}
	}
	if server.Client.Catalogs.Prompts.Offered() || len(server.Client.Catalogs.Resources.Items) != 2 {
		t.Errorf("prompts offered: %v; %d resources", server.Client.Catalogs.Prompts.Offered(), len(server.Client.Catalogs.Resources.Items))
	}
}

func TestCrashKeepsArgumentsSelectionAndLog(t *testing.T) {
	f := newFixture(t)
	server := f.connect(mcptest.Behaviour{})
	echo := server.Client.Catalogs.Tools.Find("echo")
	server.Client.Catalogs.Tools.Select(echo)
	echo.Form().SetJSON(`{"count":3}`)

	crash := f.run(server.Client.Catalogs.Tools.Find("exit"), "")
	mcptest.Contains(t, crash.Problem.Report(), "exited with status 23", "fatal: ledger is locked", `"name": "exit"`)
	f.ui.Until(t, "the failure", func() bool { return server.State() == connection.Failed })

	echo.Run() // which connects first
	f.ui.Until(t, "the result", func() bool {
		return echo.Runs.Shown != nil && !echo.Runs.Shown.Running() && !server.Client.Catalogs.Tools.Loading
	})
	if text(echo.Runs.Shown) != `{"count":3}` || server.Client.Catalogs.Tools.Selected != echo || len(mcptest.Records(t, server.Store, capture.KindProcess)) != 2 {
		t.Errorf("result %s, selected %s", text(echo.Runs.Shown), server.Client.Catalogs.Tools.Selected.Key)
	}
}

func TestTemplateAndSubscription(t *testing.T) {
	for _, modern := range []bool{false, true} {
		f := newFixture(t)
		server := f.connect(mcptest.Behaviour{Modern: modern})
		if got := text(f.run(server.Client.Catalogs.Resources.Items[1], `{"id":"a/b","full":"1"}`)); got != "test://users/a%2Fb?full=1" {
			t.Errorf("read %s", got)
		}
		note := server.Client.Catalogs.Resources.Find("test://note")
		note.ToggleSubscription()
		f.run(server.Client.Catalogs.Tools.Find("write"), string(mcptest.WriteLines(
			`{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"test://note"}}`, `{"jsonrpc":"2.0","id":$ID,"result":{"content":[]}}`)))
		if note.Mark != catalog.MarkUpdated {
			t.Errorf("mark = %q", note.Mark)
		}
	}
}

func TestQuestionsQueueAndEndWithTheirCall(t *testing.T) {
	f := newFixture(t)
	ask := f.connect(mcptest.Behaviour{Modern: true}).Client.Catalogs.Tools.Find("ask")
	for count := 1; count <= 2; count++ {
		ask.Run()
		f.ui.Until(t, "a question", func() bool { return len(f.Questions.Open) == count })
	}
	ask.Runs.Running().Cancel()
	f.ui.Until(t, "its question to go", func() bool { return len(f.Questions.Open) == 1 })
	if err := f.Questions.Open[0].Answer(schema.ElicitAccept); err != nil {
		t.Fatal(err)
	}
	f.ui.Until(t, "both calls to end", func() bool { return ask.Runs.Running() == nil })
	mcptest.Contains(t, text(ask.Runs.All[0]), `"content":{"name":"Ada"}`)
}

func TestQuittingLeavesNoProcess(t *testing.T) {
	f := newFixture(t)
	var pids []int
	for range 2 {
		server := f.connect(mcptest.Behaviour{})
		var process mcptest.Process
		if err := rawjson.Decode([]byte(text(f.run(server.Client.Catalogs.Tools.Find("process"), ""))), &process); err != nil || !mcptest.Running(process.PID) {
			t.Fatal("the server does not run:", err)
		}
		pids = append(pids, process.PID)
		server.Client.Catalogs.Tools.Find("hang").Run()
	}
	f.Add(stdio(mcptest.Behaviour{OnProbe: "silence"}))
	f.Close()
	if slices.ContainsFunc(pids, mcptest.Running) {
		t.Error("a server is still running")
	}
}

func TestAnotherServerInTheSameSlotStartsAfresh(t *testing.T) {
	f := newFixture(t)
	server := f.connect(mcptest.Behaviour{SDK: true})
	server.Client.Connection.SetLogLevel("debug")
	server.Client.Connection.Retarget(stdio(mcptest.Behaviour{}))
	f.ui.Until(t, "the other server", func() bool { return server.Name() == "mcptest" && server.Client.Catalogs.Tools.Loaded })
	f.run(server.Client.Catalogs.Tools.Find("fail"), "")
	if server.Client.Catalogs.Tools.Changes != nil || server.Client.Catalogs.Tools.Find("big").Mark != "" || len(f.Alerts) > 0 {
		t.Errorf("removed %v, alerts %v", server.Client.Catalogs.Tools.Changes, f.Alerts)
	}
}

func TestAHomeThatCannotBeWrittenRecordsToATemporaryFolder(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	// Permissions would not stop root, but no folder can be made inside a file.
	f := fixtureIn(t, home.Dir(filepath.Join(os.DevNull, "home")))
	entry := f.connect(mcptest.Behaviour{})
	said := slices.ContainsFunc(f.Alerts, func(alert Alert) bool { return strings.Contains(alert.Detail, temporary) })
	if !said || !strings.HasPrefix(entry.Store.Path(), temporary) {
		t.Errorf("recorded to %s, with the alerts %+v", entry.Store.Path(), f.Alerts)
	}
}
