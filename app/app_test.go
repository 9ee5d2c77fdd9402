package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"mcploupe/app/change"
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

func newFixture(t *testing.T) fixture { return fixtureIn(t, Home(t.TempDir())) }

func fixtureIn(t *testing.T, home Home) fixture {
	f := fixture{t: t, ui: mcptest.NewUIThread()}
	f.App = New(home, f.ui.Post)
	t.Cleanup(f.Close)
	return f
}

func stdio(behaviour mcptest.Behaviour) target.Target {
	way, server := mcptest.Stdio(behaviour), target.Default()
	server.Command, server.Env, server.Retries = way.Command, way.Env, 0
	return server
}

func (f fixture) connect(behaviour mcptest.Behaviour) *Server {
	server := f.Add(stdio(behaviour))
	f.ui.Until(f.t, "the lists", func() bool { return server.Tools.loaded && server.Resources.loaded })
	return server
}

func item(catalog *Catalog, key string) *Item {
	return catalog.Items[slices.IndexFunc(catalog.Items, func(item *Item) bool { return item.Key == key })]
}

func (f fixture) run(item *Item, arguments string) *Run {
	before := item.Runs.Shown
	item.Form().SetJSON(arguments)
	item.Run()
	f.ui.Until(f.t, "the result", func() bool { return item.Runs.Shown != before && !item.Runs.Shown.Running() })
	return item.Runs.Shown
}

func text(run *Run) string { return string(run.Result.Blocks[0].Text.Text) }

func TestCapabilityThatIsNotOfferedIsNotAsked(t *testing.T) {
	server := newFixture(t).connect(mcptest.Behaviour{})
	for _, message := range mcptest.Messages(t, server.Store, capture.ToServer) {
		if message.Method == schema.MethodListPrompts {
			t.Error("the prompts were listed")
		}
	}
	if server.Prompts.Offered() || len(server.Resources.Items) != 2 {
		t.Errorf("prompts offered: %v; %d resources", server.Prompts.Offered(), len(server.Resources.Items))
	}
}

func TestCrashKeepsArgumentsSelectionAndLog(t *testing.T) {
	f := newFixture(t)
	server := f.connect(mcptest.Behaviour{})
	echo := item(server.Tools, "echo")
	server.Tools.Select(echo)
	echo.Form().SetJSON(`{"count":3}`)

	crash := f.run(item(server.Tools, "exit"), "")
	mcptest.Contains(t, crash.Problem.Report(), "exited with status 23", "fatal: ledger is locked", `"name": "exit"`)
	f.ui.Until(t, "the failure", func() bool { return server.State == Failed })

	echo.Run() // which connects first
	f.ui.Until(t, "the result", func() bool { return echo.Runs.Shown != nil && !echo.Runs.Shown.Running() && !server.Tools.Loading })
	if text(echo.Runs.Shown) != `{"count":3}` || server.Tools.Selected != echo || len(mcptest.Records(t, server.Store, capture.KindProcess)) != 2 {
		t.Errorf("result %s, selected %s", text(echo.Runs.Shown), server.Tools.Selected.Key)
	}
}

func TestRefreshMarksWhatChanged(t *testing.T) {
	catalog := newFixture(t).connect(mcptest.Behaviour{}).Tools
	fresh := []Definition{item(catalog, "echo").Definition, {Kind: Tool, Key: "fail", Raw: []byte(`{}`)}, {Kind: Tool, Key: "fresh", Raw: []byte(`{}`)}}
	catalog.take(fresh, change.Catalogs(catalog.entries(), entriesOf(fresh)))
	mcptest.Equal(t, "the news", catalog.News(), "Added: fresh. Changed: fail. Removed: 7 tools.")
	if got := fmt.Sprintf("%q %q %q", catalog.Items[0].Mark, catalog.Items[1].Mark, catalog.Items[2].Mark); got != `"" "changed" "new"` {
		t.Errorf("got %s", got)
	}
}

func TestTemplateAndSubscription(t *testing.T) {
	for _, modern := range []bool{false, true} {
		f := newFixture(t)
		server := f.connect(mcptest.Behaviour{Modern: modern})
		if got := text(f.run(server.Resources.Items[1], `{"id":"a/b","full":"1"}`)); got != "test://users/a%2Fb?full=1" {
			t.Errorf("read %s", got)
		}
		note := item(server.Resources, "test://note")
		note.ToggleSubscription()
		f.run(item(server.Tools, "write"), string(mcptest.WriteLines(
			`{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"test://note"}}`, `{"jsonrpc":"2.0","id":$ID,"result":{"content":[]}}`)))
		if note.Mark != Updated {
			t.Errorf("mark = %q", note.Mark)
		}
	}
}

func TestQuestionsQueueAndEndWithTheirCall(t *testing.T) {
	f := newFixture(t)
	ask := item(f.connect(mcptest.Behaviour{Modern: true}).Tools, "ask")
	for count := 1; count <= 2; count++ {
		ask.Run()
		f.ui.Until(t, "a question", func() bool { return len(f.Questions) == count })
	}
	ask.Runs.Running().Cancel()
	f.ui.Until(t, "its question to go", func() bool { return len(f.Questions) == 1 })
	if err := f.Questions[0].Answer(schema.ElicitAccept); err != nil {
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
		if err := rawjson.Decode([]byte(text(f.run(item(server.Tools, "process"), ""))), &process); err != nil || !mcptest.Running(process.PID) {
			t.Fatal("the server does not run:", err)
		}
		pids = append(pids, process.PID)
		item(server.Tools, "hang").Run()
	}
	f.Add(stdio(mcptest.Behaviour{OnProbe: "silence"}))
	f.Close()
	if slices.ContainsFunc(pids, mcptest.Running) {
		t.Error("a server is still running")
	}
}

func TestExactNameRanksFirst(t *testing.T) {
	var got []string
	for _, found := range Rank("Echo", []Destination{{Name: "e-c-h-o"}, {Name: "re-echo"}, {Name: "other"}, {Name: "echoes"}, {Name: "echo"}}) {
		got = append(got, found.Name)
	}
	if strings.Join(got, " ") != "echo echoes re-echo e-c-h-o" {
		t.Errorf("got %v", got)
	}
}

func TestOnlyOldAutomaticCapturesArePruned(t *testing.T) {
	home := Home(t.TempDir())
	var paths []string
	for range 3 {
		store, err := home.NewCapture()
		if err != nil || store.Append(capture.Record{Kind: capture.KindConnect, Raw: []byte("node ledger.js")}) != 1 || store.Close() != nil {
			t.Fatal(err)
		}
		paths = append(paths, store.Path())
	}
	saved, long := filepath.Join(home.captures(), "mine.jsonl"), time.Now().Add(-2*maxCaptureAge)
	if os.Rename(paths[2], saved) != nil || os.Chtimes(saved, long, long) != nil || os.Chtimes(paths[1], long, long) != nil {
		t.Fatal("the files could not be aged")
	}
	past := home.pastCaptures()
	left, _ := filepath.Glob(filepath.Join(home.captures(), "*"))
	if len(past) != 1 || past[0].Name != "ledger.js" || !slices.Equal(left, []string{paths[0], saved}) {
		t.Errorf("listed %v, left %v", past, left)
	}
}

func TestAnotherServerInTheSameSlotStartsAfresh(t *testing.T) {
	f := newFixture(t)
	server := f.connect(mcptest.Behaviour{SDK: true})
	server.SetLogLevel("debug")
	server.Retarget(stdio(mcptest.Behaviour{}))
	f.ui.Until(t, "the other server", func() bool { return server.Name == "mcptest" && server.Tools.loaded })
	f.run(item(server.Tools, "fail"), "")
	if server.Tools.Changes != nil || item(server.Tools, "big").Mark != "" || len(f.Alerts) > 0 {
		t.Errorf("removed %v, alerts %v", server.Tools.Changes, f.Alerts)
	}
}
