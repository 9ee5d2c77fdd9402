package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcploupe/app/target"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func loadText(t *testing.T, name, text string) File {
	return Load(mcptest.WriteFile(t, filepath.Join(t.TempDir(), name), text))
}

// started describes what connecting runs or sends, after the entry has been stored and read again.
func started(t *testing.T, entry Entry, given map[string]string) string {
	t.Helper()
	if entry.Err != nil {
		t.Fatal(entry.Err)
	}
	public, private := entry.Target.Store()
	var stored target.Stored
	if err := rawjson.Decode(rawjson.MustEncode(public), &stored); err != nil {
		t.Fatal(err)
	}
	server, err := stored.Target(private).Resolve(given)
	if err != nil {
		return err.Error()
	}
	return strings.Join(slices.Concat([]string{server.Line()}, server.Env, target.HeaderLines(server.Header)), " | ")
}

func TestWhatTheSamplesStart(t *testing.T) {
	const meadow = "https://meadow.example.com/mcp | Authorization: Bearer t"
	for _, c := range []struct{ file, server, variables, want string }{
		{"registry-optional.json", "", "", "npx -y tidepool-mcp@1.4.0 serve"},
		{"registry-optional.json", "", "harbour=x", "npx -y tidepool-mcp@1.4.0 serve --harbour x"},
		{"registry-oci.json", "", "", "docker run -i --rm -e KILN_SCALE -e KILN_ROOM " +
			"registry.example.com/pottery/kiln:2.0.1 stdio | KILN_SCALE=celsius | KILN_ROOM=north"},
		{"opencode.json", "orchard", "", "npx -y orchard-mcp --row 'far end' | ORCHARD_SEASON=autumn"},
		{"opencode.json", "cellar", "CELLAR_KEY=k", "https://cellar.example.com/mcp | X-Cellar-Key: k"},
		{"goose-config.yaml", "loom", "", "uvx loom-mcp --width 120 | LOOM_YARN=wool"},
		{"goose-config.yaml", "dyeworks", "", "https://dyeworks.example.com/mcp | X-Vat: indigo"},
		{"codex-env.toml", "apiary", "", "apiary-mcp"},
		{"codex-env.toml", "apiary", "APIARY_TOKEN=t", "apiary-mcp | APIARY_TOKEN=t"},
		{"codex-env.toml", "meadow", "", "there is no value for MEADOW_TOKEN"},
		{"codex-env.toml", "meadow", "MEADOW_TOKEN=t", meadow},
		{"codex-env.toml", "meadow", "MEADOW_TOKEN=t MEADOW_PLOT=", meadow},
		{"codex-env.toml", "meadow", "MEADOW_TOKEN=t MEADOW_PLOT=7", meadow + " | X-Meadow-Plot: 7"},
		{"cursor-whole-line.json", "lantern", "", "npx -y lantern-mcp@3 --wick short | LANTERN_OIL=olive"},
		{"cursor-whole-line.json", "spaced", "", "'/opt/Lantern Works/lantern-mcp' --stdio"},
		{"mcp-remote-env.json", "", "AUTH_HEADER=mine", "npx -y mcp-remote https://ferry.example.com/mcp " +
			"--header 'Authorization:${AUTH_HEADER}' | AUTH_HEADER=Bearer made-up-ferry-ticket"},
		{"zed-extension.json", "", "", "sundial-mcp"},
	} {
		given := map[string]string{}
		for pair := range strings.FieldsSeq(c.variables) {
			name, value, _ := strings.Cut(pair, "=")
			given[name] = value
		}
		mcptest.Equal(t, c.file+" "+c.variables, started(t, Load("testdata/"+c.file).Entry(c.server), given), c.want)
	}
	quarry := Load("testdata/claude-code-auth.json").Entry("quarry").Target
	mcptest.Equal(t, "the redirect URI", quarry.OAuth.RedirectURL, "http://localhost:43117/callback")
}

func TestHeaderInTheEnvironmentIsACredential(t *testing.T) {
	ferry := Load("testdata/mcp-remote-env.json").Entry("").Target
	public, _ := ferry.Store()
	for _, text := range []string{string(rawjson.MustEncode(public)), Export(cursor, "ferry", ferry)} {
		mcptest.Contains(t, text, "Authorization:${AUTH_HEADER}")
		if strings.Contains(text, "ferry-ticket") {
			t.Errorf("not masked: %s", text)
		}
	}
}

func TestBearerTokenIsMaskedInAVariableOfAnyName(t *testing.T) {
	server := loadText(t, "a.json", `{"command": "x", "env": {"H": "Bearer sesame"}}`).Entry("").Target
	mcptest.Equal(t, "the variable", server.Masked().Env[0], "H=Bearer [masked]")
}

func TestVariableThatIsPassedOnTakesTheUsersValue(t *testing.T) {
	t.Setenv("KEY", "mine")
	for command, want := range map[string]string{"x": "x mine | KEY=mine", "mcp-remote": "mcp-remote '${KEY}' | KEY=mine"} {
		file := loadText(t, "a.json", `{"command": "`+command+`", "args": ["${KEY}"], "env": {"KEY": "${KEY}"}}`)
		mcptest.Equal(t, command, started(t, file.Entry(""), nil), want)
	}
}

func TestOtherEntriesOfTheSameKinds(t *testing.T) {
	for text, want := range map[string]string{
		`{"mcp": {"servers": {"type": "local", "command": ["x"], "timeout": 500}}}`:        "servers: x 500ms 30s",
		`{"mcp": {"a": {"type": "remote", "url": "{env:U}", "oauth": {"clientId": "c"}}}}`: "a: ${env:U}",
		`{"mcp": {"a": {"type": "local", "command": []}}}`:                                 "a! command must be a string, not an array",
		`{"extensions": {"disabled": []}, "mcpServers": {"a": {"command": "x"}}}`:          "a: x",
		`{"command": "K=v x 'a b'", "args": []}`:                                           "a: x 'a b' K=v",
		`{"url": "https://h.example", "oauth": {"callbackPort": 70000}}`:                   `a! callbackPort must be a port from 1 to 65535, not "70000"`,

		"extensions: {a: {cmd: x, args: [1.10, 010, no], env_keys: [K], timeout: 1800}}":     "a: x 1.10 010 no K=${K} 30m0s 30s",
		"extensions: {a: {uri: 'https://h.example', envs: {T: t}, headers: {A: '$T ${T}'}}}": "a: https://h.example A: t t",
		"base: &b {cmd: x, args: [y]}\nextensions:\n  a: {args: [z], <<: [*b]}\n  b: *b":     "a: x z\nb: x y",
		"extensions:\n  a: [\n": "a.json: line 2: did not find expected node content",
	} {
		mcptest.Equal(t, text, summary(loadText(t, "a.json", text)), want)
	}
}

func TestCommandThatIsAFileIsNotSplit(t *testing.T) {
	folder := t.TempDir()
	program := mcptest.WriteFile(t, filepath.Join(folder, "My Tools", "server"), "")
	for _, command := range []string{program, "My Tools/server", "${workspaceFolder}/My Tools/server"} {
		path := mcptest.WriteFile(t, filepath.Join(folder, "a.json"), `{"command": `+string(rawjson.Quote(command))+`}`)
		mcptest.Equal(t, "the command", Load(path).Entry("").Target.Command, command)
	}
}

func TestRuntimeArgumentsThatHoldTheWholeLine(t *testing.T) {
	for _, c := range []struct{ registry, words, want string }{
		{"oci", "docker run --rm -i --env A pkg:old", "docker run --rm -i --env A pkg:1"},
		{"oci", "run pkg --init true --name pkg -it", "docker run --rm --init --name pkg -it -e A pkg:1"},
		{"oci", "--read-only false -e A=b -e A", "docker run -i --rm --read-only=false -e A=b pkg:1"},
		{"oci", "run pkg stdio", "docker run -i --rm -e A pkg:1 (warns)"},
		{"npm", "-y pkg@latest", "npx -y pkg@1"},
		{"pypi", "--from pkg", "uvx --from pkg pkg"},
	} {
		var arguments []string
		for word := range strings.FieldsSeq(c.words) {
			arguments = append(arguments, fmt.Sprintf(`{"type": "positional", "value": %q}`, word))
		}
		const format = `{"name": "a", "packages": [{"registryType": %q, "identifier": "pkg", "version": "1",
			"environmentVariables": [{"name": "A"}], "runtimeArguments": [%s]}]}`
		entry := loadText(t, "a.json", fmt.Sprintf(format, c.registry, strings.Join(arguments, ","))).Entry("")
		got := started(t, entry, nil) + strings.Repeat(" (warns)", len(entry.Target.Origin.Warnings))
		mcptest.Equal(t, c.words, got, c.want)
	}
}

func TestFindSearchesTheNewerPlaces(t *testing.T) {
	home, project := t.TempDir(), t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR", "LOCALAPPDATA"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("APPDATA", home)
	t.Chdir(project)
	var want, got []string
	for _, place := range []location{
		{windsurf, project + "/.devin/mcp_config.json"},
		{openCode, project + "/opencode.jsonc"},
		{windsurf, home + "/.codeium/windsurf/mcp_config.json"},
		{windsurf, home + "/.config/devin/mcp_config.json"},
		{openCode, home + "/.config/opencode/opencode.json"},
		{goose, home + "/.config/goose/config.yaml"},
		{goose, home + "/Block/goose/config/config.yaml"},
	} {
		want = append(want, place.client+" "+mcptest.WriteFile(t, place.path, `{"mcpServers": {"a": {"command": "x"}}}`))
	}
	for _, file := range Find() {
		got = append(got, file.Client+" "+file.Path)
	}
	mcptest.Equal(t, "the files", strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func TestApprovalOfTheFirstReleaseStaysValid(t *testing.T) {
	var stored target.Stored
	if err := rawjson.Decode(mcptest.Must(os.ReadFile("testdata/stored-version1.json")), &stored); err != nil {
		t.Fatal(err)
	}
	const approved = "73d397fe08754f3be173c330d38c7f0753644db3cd4d8b6b03f9d4240e54d39d"
	mcptest.Equal(t, "the stored server", stored.Target("").Fingerprint(), approved)
	reread := Load("testdata/codex-env.toml").Entry("apiary").Target
	reread.Origin.Folder = ""
	mcptest.Equal(t, "the server in its file", reread.Fingerprint(), approved)
}
