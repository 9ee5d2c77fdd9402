package load

import (
	"strings"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/catalog"
	"mcploupe/app/runs"
	"mcploupe/app/variables"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestAnotherServersCredentialInAVariableIsMaskedBeforeAnyCall(t *testing.T) {
	const credential = "hunter2 and/more+"
	f := apptest.New(t, mcptest.NewUIThread())
	conn := f.Connection(mcptest.Stdio(mcptest.Behaviour{}))
	runner := runs.NewRunner(f.UI, conn)
	tools := catalog.NewSet(f.UI, conn, runner).Tools
	f.Connect(conn)
	f.Until("the tools", func() bool { return tools.Loaded })
	runner.Variables.All = []variables.Variable{{Name: "kept", Value: []byte(`"` + credential + `"`), Secret: true}}
	tool := tools.Items[0]
	tool.Form().SetJSON(`{"text":"{{kept}}"}`)

	session := NewSession(f.UI, conn, tool)
	command := session.Command(mcptest.Must(session.NextPlan()))
	mcptest.Equal(t, "the credential is in "+command, strings.Contains(command, "hunter2"), false)
	mcptest.Equal(t, "as in a URI", conn.Settings.Secrets.Text("hunter2%20and%2Fmore%2B"), secret.Mask)
}
