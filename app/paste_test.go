package app

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/app/calls"
	"mcploupe/app/config"
	"mcploupe/app/connection"
	"mcploupe/app/imports"
	"mcploupe/app/question"
	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestAPastedServerIsApprovedOnceAndItsSecretsStayOutOfFiles(t *testing.T) {
	const token = "s3cr3t-0123456789"
	f := newFixture(t)
	f.Saved.Vault.MemoryOnly = true
	entry := rawjson.Set(config.EntryJSON(stdio(mcptest.Behaviour{})), rawjson.Quote(token), "env", "SHOP_TOKEN")
	found := mcptest.Must(imports.FromSnippet(`"shop": ` + string(entry)))
	f.ImportAll(found)
	mcptest.Equal(t, "the open servers", len(f.Entries), 0)
	server := f.Open(f.Saved.Servers[0])
	asked := f.asked(question.Approval)
	mcptest.Contains(t, asked.During+asked.Message, "pasted", "SHOP_TOKEN=[masked]")
	mcptest.Equal(t, "processes before the approval", len(mcptest.Records(t, server.Store, capture.KindProcess)), 0)
	reply(asked, schema.ElicitAccept)
	f.ui.Until(t, "the tools", func() bool { return server.Client.Catalogs.Tools.Loaded })
	mcptest.Contains(t, strings.Join(server.Client.Settings.Target.Env, " "), token)

	server.Client.Connection.Connect()
	f.ui.Until(t, "a restart with no question", func() bool { return server.State() == connection.Connected })
	mcptest.Equal(t, "the name", server.Name(), "shop")
	f.Import(found[0])
	mcptest.Equal(t, "the servers after pasting again", len(f.Saved.Servers), 1)
	f.Close()
	err := filepath.WalkDir(string(f.Home), func(path string, file fs.DirEntry, err error) error {
		if err == nil && file.Type().IsRegular() && strings.Contains(string(mcptest.Must(os.ReadFile(path))), token) {
			t.Errorf("%s has the token", path)
		}
		return err
	})
	mcptest.Equal(t, "the error", err, nil)
}

func TestARenamedServerKeepsItsNameCallsAndCaptures(t *testing.T) {
	f := newFixture(t)
	saved := f.connect(mcptest.Behaviour{}).Client.Settings
	callsFile := calls.FileOf(saved)
	if err := f.RenameServer(saved, strings.Repeat("x", 81)); err == nil {
		t.Error("a name past the limit was accepted")
	}
	mcptest.Equal(t, "the error", f.RenameServer(saved, " Staging "), nil)
	f.Close()

	f = fixtureIn(t, f.Home)
	f.ui.Until(t, "the past capture", func() bool { return len(f.Archive.Recent()) > 0 })
	mcptest.Equal(t, "the capture's title", f.Archive.Recent()[0].Title(), "Staging")
	server := f.connect(mcptest.Behaviour{})
	mcptest.Equal(t, "the name after a handshake", server.Name(), "Staging")
	mcptest.Equal(t, "the file of saved calls", calls.FileOf(server.Client.Settings), callsFile)
	mcptest.Equal(t, "the error", f.RenameServer(server.Client.Settings, ""), nil)
	mcptest.Equal(t, "the capture's title with no name", f.Archive.Recent()[0].Title(), saved.Target.Name())
}
