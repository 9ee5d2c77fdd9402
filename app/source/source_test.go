package source_test

import (
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/source"
	"mcploupe/app/target"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func TestClientStatusNamesTheServerOnceConnected(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{Modern: true}))
	shown := source.NewClient(f.UI, conn)
	f.Connect(conn)
	mcptest.Equal(t, "the status", shown.Status(), "mcptest 1.2.3 · 2026-07-28 · stdio")
	wait := shown.Close()
	wait()
	mcptest.Equal(t, "the status after Close", shown.Status(), "mcptest · disconnected")
}

func TestLocalServerWritesExampleListenersOnlyWhenThereAreNone(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	localTarget := target.Default()
	localTarget.Demo = true
	countRules := func() int {
		local := source.NewLocal(f.UI, f.ConnectionTo(f.Store.FindOrAdd(localTarget)), mcptest.NewCapture(t))
		rules := mcptest.Must(local.Debugger().File.Rules())
		wait := local.Close()
		wait()
		return len(rules)
	}
	if countRules() == 0 {
		t.Error("there are no examples")
	}
	mcptest.WriteFile(t, f.Store.Home.Join("listeners.json"), `{"version":1,"listeners":[]}`)
	mcptest.Equal(t, "the rules of the user's file", countRules(), 0)
}
