package findings_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"mcploupe/app/apptest"
	"mcploupe/app/connection"
	"mcploupe/app/findings"
	"mcploupe/app/target"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func TestACaptureIsCheckedWithoutAServer(t *testing.T) {
	store := mcptest.Conversation(t, `>{"id":1,"method":"tools/list"}`, `<{"id":1,"result":{"tools":[{"name":"a"}]}}`)
	f := apptest.New(t, mcptest.NewUIThread())
	checker := findings.New(f.UI, store, secret.NewSet(nil), nil)
	mcptest.Equal(t, "CanProbe", checker.CanProbe(), false)
	mcptest.Equal(t, "the summary", checker.Summary(), "Checking the traffic…")
	mcptest.Equal(t, "the empty list", checker.WithoutFindings(), "")
	checker.ProbeAgain()
	checker.Update(true)
	f.Until("the findings", func() bool { return len(checker.Findings) > 0 })
	mcptest.Contains(t, fmt.Sprint(checker.Findings), "inputSchema")
}

func TestOnlyCheckedMessagesReassure(t *testing.T) {
	for want, messages := range map[string][]string{
		"Nothing was checked":  {`>{"id":1,"method":"ping"}`},
		"No protocol problems": {`>{"id":1,"method":"ping"}`, `<{"id":1,"result":{}}`},
	} {
		store := mcptest.Conversation(t, messages...)
		f := apptest.New(t, mcptest.NewUIThread())
		checker := findings.New(f.UI, store, secret.NewSet(nil), nil)
		checker.Update(true)
		f.Until("the check", func() bool { return !strings.HasPrefix(checker.Summary(), "Checking") })
		mcptest.Contains(t, checker.Summary()+checker.WithoutFindings(), want)
		mcptest.Equal(t, "reassures", checker.WithoutFindings() != "", len(messages) == 2)
	}
}

func TestBadGatewaysAreListed(t *testing.T) {
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer gateway.Close()
	server := mcptest.Must(target.Default().WithLine(gateway.URL))
	server.Retries = 0
	f := apptest.New(t, mcptest.NewUIThread())
	store := mcptest.NewCapture(t)
	conn := connection.New(f.UI, f.Store.FindOrAdd(server), store, f.Questions)
	conn.Settings.LoadSecrets()
	conn.Connect()
	f.Until("the failure", func() bool { return conn.State == connection.Failed })
	<-conn.Close()
	conn.State = connection.Failed

	checker := findings.New(f.UI, store, conn.Settings.Secrets, conn)
	checker.Update(true)
	f.Until("the check", func() bool { return !strings.HasPrefix(checker.Summary(), "Checking") })
	mcptest.Contains(t, fmt.Sprint(checker.Findings), "502")
	mcptest.Contains(t, checker.Summary(), "The connection failed.")
	mcptest.Equal(t, "the empty list", checker.WithoutFindings(), "")
}

func TestAConnectionIsProbedOnceUnlessAskedAgain(t *testing.T) {
	store := mcptest.Conversation(t, `>{"id":1,"method":"ping"}`, `<{"id":1,"result":{}}`)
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
