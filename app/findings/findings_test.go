package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/findings"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func TestACaptureIsCheckedWithoutAServer(t *testing.T) {
	store := mcptest.Conversation(t, `>{"id":1,"method":"tools/list"}`, `<{"id":1,"result":{"tools":[{"name":"a"}]}}`)
	f := apptest.New(t, mcptest.NewUIThread())
	checker := findings.New(f.UI, store, secret.NewSet(nil), nil)
	mcptest.Equal(t, "CanProbe", checker.CanProbe(), false)
	mcptest.Equal(t, "the summary", checker.Summary(), "0 errors, 0 warnings in the traffic.")
	checker.ProbeAgain()
	checker.Update(true)
	f.Until("the findings", func() bool { return len(checker.Findings) > 0 })
	mcptest.Contains(t, fmt.Sprint(checker.Findings), "inputSchema")
}

func TestAConnectionIsProbedOnceUnlessAskedAgain(t *testing.T) {
	store := mcptest.NewCapture(t)
	f := apptest.New(t, mcptest.NewUIThread())
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{}))
	f.Connect(conn)
	checker := findings.New(f.UI, store, conn.Settings.Secrets, conn)
	probing := func() bool { return strings.HasPrefix(checker.Summary(), "Checking") }
	checker.Update(true)
	mcptest.Equal(t, "probing at first", probing(), true)
	f.Until("the probe", func() bool { return !probing() })
	mcptest.Contains(t, checker.Summary(), "in the server's catalog")

	checker.Update(true)
	mcptest.Equal(t, "probing at the next update", probing(), false)
	checker.ProbeAgain()
	checker.Update(true)
	mcptest.Equal(t, "probing when asked", probing(), true)
}
