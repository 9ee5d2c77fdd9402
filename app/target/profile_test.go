package target

import (
	"strings"
	"testing"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestProfileIsStoredExactlyAndItsSecretsApart(t *testing.T) {
	server := Default()
	server.Command = "server"
	plain, _ := server.Store()
	mcptest.Equal(t, "a key without a profile", strings.Contains(string(rawjson.MustEncode(plain)), "profile"), false)

	server.Profile = Profile{
		Info: `{"version": "1", "name": "a"}`, Capabilities: `{}`, Exact: true, Revision: "2025-06-18",
		Meta: `{"home": "${HOME}", "apiKey": "kept-from-the-file"}`,
	}
	public, private := server.Store()
	file := rawjson.Indent(rawjson.MustEncode(public))
	copied := server.CommandLine(jsonrpc.Message{Method: "ping"})
	mcptest.Equal(t, "the secret shows", strings.Contains(string(file)+copied, "kept-from-the-file"), false)
	mcptest.Contains(t, copied, `--profile '{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"version": "1"`, "--meta")
	var read Stored
	mcptest.Equal(t, "decoding", rawjson.Decode(file, &read), nil)
	mcptest.Equal(t, "the profile", read.Target(private).Profile, server.Profile)

	server.Origin = &Origin{Name: "imported"}
	mcptest.Equal(t, "the resolved profile", mcptest.Must(server.Resolve(nil)).Profile, server.Profile)
}
