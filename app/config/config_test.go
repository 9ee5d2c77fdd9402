package config

import (
	"fmt"
	"net/http"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"mcploupe/app/target"
	"mcploupe/internal/dev/mcptest"
)

// summary has a line for each entry.
func summary(file File) string {
	if file.Err != nil {
		return strings.TrimPrefix(file.Err.Error(), filepath.Dir(file.Path)+"/")
	}
	var lines []string
	for _, entry := range file.Entries {
		t := entry.Target
		line := fmt.Sprintln(entry.Name+":", t.Style, t.Line(), strings.Join(append(t.Env, target.HeaderLines(t.Header)...), " "))
		if t.Timeout != target.Default().Timeout {
			line += fmt.Sprint(t.Timeout, t.ConnectTimeout)
		}
		if entry.Disabled {
			line += " disabled"
		}
		if entry.Err != nil {
			line = entry.Name + "! " + entry.Err.Error()
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "\n")
}

func TestShapesAndFaults(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.json", "{\n  \"mcpServers\": {\"a\" 1}}", "a.json: line 2, column 22: invalid character '1' after object name"},
		{"a.toml", "[mcp_servers.a]\ncommand = x\n", `a.toml: line 2, column 11: expected value but found "x" instead`},
		{"a.json", `{"mcpServers": 1}`, "a.json: mcpServers must be an object, not a number"},
		{"empty.json", "\uFEFF\r\n", ""},
		{"settings.json", `{"proxy": {"url": "https://p.example"}}`, ""},
		{"settings.json", `{"mcp": {"servers": {"a": {"Command": "x", "ARGS": [1.10]}}}}`, "a: x 1.10"},
		{"server.json", `{"name": "a", "packages": [{"registryType": "npm", "identifier": "a", "packageArguments": [{"type": "flag"}]}]}`,
			`a! in packageArguments, the type "flag" is not named or positional`},
		{"one.json", `{"command": "x"}`, "one: x"},
		{"a.json", `{"mcpServers": {"z": {"command": "x", "args": "y"}, "y": 1, "x": {"type": "ws", "url": "ws://h"}, "w": {}, "v": {"command": "x", "disabled": true}, "v": {"url": "h/mcp"}}}`,
			"z! args must be an array, not a string\ny! the entry must be an object, not a number\nx! the type must be stdio, http or sse, not \"ws\"\n" +
				"w! the entry needs a command or a url\nv: x disabled\nv (2)! the url must start with http:// or https://"},
		{".claude.json", `{"mcpServers": {"a": {"command": "x"}}, "projects": {"/p": {"mcpServers": {"a": {"command": "y"}, "b": {"command": "z"}}}, "/q": {}}}`, "a: x\na (/p): y\nb: z"},
		{".gemini/settings.json", `{"mcp": {"allowed": []}, "mcpServers": {"a": {"command": "x", "env": {"K": "$V/${W}"}, "timeout": 5000}}}`, "a: x K=${V}/${W} 5s 30s"},
		{"cline_mcp_settings.json", `{"mcpServers": {"a": {"command": "x", "timeout": 1800}}}`, "a: x 30m0s 30s"},
		{"config.toml", "\uFEFF[mcp_servers.z]\r\nurl = 'https://h.example'\r\nbearer_token_env_var = 'T'\r\nhttp_headers = {A = 'b'}\r\nenv_http_headers = {C = 'D'}\r\n" +
			"tool_timeout_sec = 1.5\r\nstartup_timeout_sec = 20\r\n[mcp_servers.'a.b']\r\ncommand = 'x'\r\nenabled = false\r\n",
			"z: https://h.example A: b Authorization: Bearer ${T} C: ${D} 1.5s 20s\na.b: x disabled"},
	} {
		mcptest.Equal(t, c.text, summary(Load(mcptest.WriteFile(t, filepath.Join(t.TempDir(), c.name), c.text))), c.want)
	}
}

func TestRegistry(t *testing.T) {
	file := Load("testdata/server.json")
	mcptest.Equal(t, "servers", summary(file), strings.Join([]string{
		"example/tickets: npx -y @example/tickets@1.2.0 --project '${input:project}' stdio TICKETS_LOGIN=${TICKETS_LOGIN} TICKETS_REGION=${TICKETS_REGION:-eu}",
		"example/tickets (pypi): uvx tickets@1.2.0",
		"example/tickets (oci): docker run -i --rm -v '${input:data:-/srv}:/data' -e TICKETS_DEBUG images.example/tickets:1.2",
		`example/tickets (mcpb)! a package of type "mcpb" must be installed by hand; npm, pypi, oci and nuget can be run`,
		"example/tickets (streamable-http): http https://tickets.example/${input:tenant}/mcp Authorization: Bearer ${input:token}",
	}, "\n"))
	_, err := file.Entries[0].Target.Resolve(nil)
	if want := (&target.MissingError{Variables: []target.Variable{{Name: "input:project", Description: "The project's key"}, {Name: "TICKETS_LOGIN", Secret: true}}}); !reflect.DeepEqual(err, want) {
		t.Errorf("error = %#v", err)
	}
	mcptest.Equal(t, "the volume", mcptest.Must(file.Entries[2].Target.Resolve(nil)).Args[4], "/srv:/data")
}

func TestFind(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "CODEX_HOME": "", "CLAUDE_CONFIG_DIR": "", "LOCALAPPDATA": ""} {
		t.Setenv(name, value)
	}
	t.Chdir(project)
	const servers = `{"mcpServers": {"a": {"command": "x"}}}`
	for path, text := range map[string]string{
		project + "/.vscode/mcp.json": servers, project + "/.vscode/settings.json": `{}`, home + "/.cursor/mcp.json": `{`,
		home + "/.config/zed/settings.json": servers, home + "/.codex/config.toml": "mcp_servers.a.command = 'x'",
	} {
		mcptest.WriteFile(t, path, text)
	}
	var found []string
	for _, file := range Find() {
		found = append(found, fmt.Sprintf("%s %t %+v", file.Client, file.Err != nil, len(file.Entries) > 0 && file.Entries[0].Target.Origin.Folder == project))
	}
	mcptest.Equal(t, "client, broken, of the project", strings.Join(found, ", "), "VS Code false true, Cursor true false, Zed false false, Codex false false")
}

func samples() (command, remote target.Target) {
	command, remote = target.Default(), target.Default()
	command.Command, command.Args, command.Env = "node", []string{`my "server".js`, "", "--token", "sesame-1"}, []string{"API_KEY=sesame-2"}
	remote.URL, remote.Style, remote.Header = "https://h.example/mcp", "http", http.Header{"Authorization": {"Bearer sesame-3"}, "X-Api-Key": {"sesame-4"}}
	return command, remote
}

var credentials = map[string]string{"TOKEN": "sesame-1", "API_KEY": "sesame-2", "AUTHORIZATION": "sesame-3", "X_API_KEY": "sesame-4", "CLIENT_SECRET": "sesame-5"}

func TestExportIsReadBack(t *testing.T) {
	spelt := map[string]string{
		claudeDesktop: `"mcp-remote"`, claudeCode: `"Bearer ${AUTHORIZATION}"`, cursor: `"Bearer ${env:AUTHORIZATION}"`, vsCode: `"password": true`, windsurf: `"serverUrl"`,
		devinDesktop: `"transport": "http"`, zed: `"context_servers"`, cline: `"streamableHttp"`, geminiCLI: `"httpUrl"`, codex: `bearer_token_env_var = "AUTHORIZATION"`,
	}
	command, remote := samples()
	for _, client := range Clients() {
		mcptest.Contains(t, Export(client, "a", remote), spelt[client])
		for _, server := range []target.Target{command, remote} {
			text, name := Export(client, "my.server", server), "a.json"
			if client == codex {
				name = "a.toml"
			}
			entry := Load(mcptest.WriteFile(t, filepath.Join(t.TempDir(), name), text)).Entry("")
			got, err := entry.Target.Resolve(credentials)
			if client == claudeDesktop && server.URL != "" {
				server = target.Target{
					Command: "npx",
					Args: []string{
						"-y", "mcp-remote", server.URL,
						"--header", "Authorization:${AUTHORIZATION_HEADER}", "--header", "X-Api-Key:${X_API_KEY_HEADER}",
					},
					Env: []string{"AUTHORIZATION_HEADER=Bearer sesame-3", "X_API_KEY_HEADER=sesame-4"},
				}
			}
			got.Dir = ""
			if entry.Err != nil || err != nil || got.Fingerprint() != server.Fingerprint() || strings.Contains(text, "sesame") {
				t.Errorf("%s: got %+v, %v, %v from\n%s", client, got, entry.Err, err, text)
			}
		}
	}
}

func TestEntryJSONIsReadBack(t *testing.T) {
	command, remote := samples()
	command.Dir, command.Timeout, command.Revision, command.Roots = "/srv", 2*time.Second, "2025-06-18", []string{"/r"}
	remote.OAuth.ID, remote.OAuth.Secret, remote.OAuth.Scope, remote.CACert = "me", "sesame-5", "a b", "/ca.pem"
	demo := target.Default()
	demo.Demo = true
	for _, server := range []target.Target{command, remote, demo} {
		raw := EntryJSON(server)
		got, private := mcptest.Must(ParseEntry("a", raw, "calls.json").Target.Resolve(credentials)).Store()
		want, wantPrivate := server.Store()
		if fmt.Sprint(got) != fmt.Sprint(want) || private != wantPrivate || strings.Contains(string(raw), "sesame") {
			t.Errorf("got %+v from %s", got, raw)
		}
	}
}

func TestAnEntryOfAnotherFileKeepsItsFolder(t *testing.T) {
	entry := ParseEntry("", []byte(`{"config": "vscode-mcp.json", "name": "build"}`), "testdata/calls.json")
	folder := mcptest.Must(filepath.Abs("testdata"))
	mcptest.Equal(t, "entry", string(EntryJSON(entry.Target)), `{"command":"node","args":["`+folder+`/server.js"],"cwd":"`+folder+`"}`)
}
