package connection_test

import (
	"strings"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/connection"
	"mcploupe/app/problem"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func TestOnlyAQuietRestartFailsWithoutADialog(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{ExitStatus: new(3)}))
	failed := func() bool { return conn.State == connection.Failed }
	conn.RestartQuietly(func() { t.Error("ran without a connection") })
	f.Until("the quiet failure", failed)
	mcptest.Contains(t, conn.Problem.Report(), "status 3")
	mcptest.Equal(t, "dialogs after a quiet restart", len(f.Errors), 0)

	conn.Connect()
	f.Until("the failure", failed)
	mcptest.Equal(t, "dialogs after connecting", len(f.Errors), 1)
}

func TestDisconnectDropsTheWorkThatWaited(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{}))
	conn.WhenConnected(func() { t.Error("ran after Disconnect") }, func(*problem.Problem) {})
	mcptest.Equal(t, "the state", conn.State, connection.Connecting)
	conn.Disconnect()
	f.Connect(conn)
	mcptest.Equal(t, "the name", conn.Settings.Name, "mcptest")

	<-conn.Close()
	conn.Connect()
	mcptest.Equal(t, "the state after Close", conn.State, connection.Disconnected)
}

func TestARefusedLogLevelIsReverted(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	refusal := map[string]string{"logging/setLevel": `"error":{"code":-32603,"message":"no levels here"}`}
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{Replies: refusal}))
	f.Connect(conn)
	conn.SetLogLevel("debug")
	f.Until("the refusal", func() bool { return len(f.Errors) > 0 })
	mcptest.Equal(t, "the level", conn.Settings.LogLevel, "")
}

func TestAnUnknownSetLevelOnlyWarns(t *testing.T) {
	f := apptest.New(t, mcptest.NewUIThread())
	unknown := map[string]string{"logging/setLevel": `"error":{"code":-32601,"message":"Method not found"}`}
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{Replies: unknown}))
	f.Connect(conn)
	conn.SetLogLevel("debug")
	f.Until("the warning", func() bool { return strings.Contains(f.UI.Status, "logging/setLevel") })
	mcptest.Equal(t, "dialogs", len(f.Errors), 0)
}
