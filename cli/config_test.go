package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

const configs = "../app/config/testdata/"

func TestServersOfEachSample(t *testing.T) {
	expected := rawjson.Members(mcptest.Must(os.ReadFile(configs + "expected.json")))
	mcptest.Equal(t, "samples", len(expected), 6)
	for _, sample := range expected {
		got := jsontext.Value(rawjson.Get([]byte(execute(t.Context(), "servers", "--json", "--config", configs+sample.Name).stdout), "servers"))
		want := jsontext.Value(rawjson.Compact(sample.Value))
		if got.Canonicalize() != nil || want.Canonicalize() != nil || string(got) != string(want) {
			t.Errorf("%s: got %s", sample.Name, got)
		}
	}
}

func TestServersMasksForPeopleAndWarnsOfBrokenEntries(t *testing.T) {
	path := mcptest.WriteFile(t, filepath.Join(t.TempDir(), "c.json"), `{"servers":{"bad":{},"a":{"command":"x","env":{"TOKEN":"sesame","KEY":"${K}"}}}}`)
	got := execute(t.Context(), "servers", "--config", path)
	got.want(t, 0, "a  x\n    TOKEN=[masked]\n    KEY=${K}\n")
	mcptest.Contains(t, got.stderr, `the server "bad": the entry needs a command or a url`)
	got = execute(t.Context(), "servers", "--config", mcptest.WriteFile(t, path, "{\n]"))
	got.want(t, 2, "")
	mcptest.Contains(t, got.stderr, path+": line 2, column 1")
}

func TestConfigAsTarget(t *testing.T) {
	via, folder := mcptest.Stdio(old), t.TempDir()
	mcptest.WriteFile(t, filepath.Join(folder, ".env"), fmt.Sprintf("%s\n%s\n", quoteValue(via.Env[0]), quoteValue(via.Env[1])))
	path := mcptest.WriteFile(t, filepath.Join(folder, "c.json"), `{"inputs":[{"id":"program","description":"What to run"},{"id":"dir","default":"."}],
		"servers":{"a":{"command":"${input:program}","cwd":"${input:dir}","envFile":".env","protocolVersion":"2025-06-18"},"b":{"demo":true}}}`)
	info := func(args ...string) outcome {
		return execute(t.Context(), append([]string{"info", "--json", "--config", path}, args...)...)
	}
	mcptest.Contains(t, info("--server", "a", "--input", "input:program="+via.Command).stdout, `"2025-06-18"`, `"mcptest"`)
	mcptest.Contains(t, info("--server", "a", "--input", "program="+via.Command, "--protocol", "2025-03-26").stdout, `"2025-03-26"`)
	for says, got := range map[string]outcome{
		"there is no value for input:program": info("--server", "a"), `choose one of "a", "b"`: info(), `no server "c"`: info("--server", "c"), "cannot be combined with another": info("--demo"),
	} {
		got.want(t, 2, "")
		mcptest.Contains(t, got.failure("message"), says)
	}
}

func TestServersSaysWhatIsPassedOver(t *testing.T) {
	got := execute(t.Context(), "servers", "--config", configs+"claude-code-auth.json")
	mcptest.Contains(t, got.stderr, `"foundry": headersHelper is not run`, "--header")
	got = execute(t.Context(), "servers", "--config", configs+"zed-extension.json")
	got.want(t, 0, "sundial  sundial-mcp\n")
	mcptest.Contains(t, got.stderr, "note: ", `"mcp-server-almanac": its command is in a Zed extension`)
	got = execute(t.Context(), "servers", "--config", configs+"registry-optional.json")
	got.want(t, 0, "com.example/tidepool  npx -y tidepool-mcp@1.4.0 serve\n    optional: --input harbour=VALUE\n")
	mcptest.Equal(t, "goose's warnings", execute(t.Context(), "servers", "--config", configs+"goose-config.yaml").stderr, "")
}

func TestConnectingWarnsThatHeadersHelperIsNotRun(t *testing.T) {
	entry := `{"url": "http://` + mcptest.FreeAddress(t) + `/mcp", "headersHelper": "helper"}`
	path := mcptest.WriteFile(t, filepath.Join(t.TempDir(), "c.json"), entry)
	got := execute(t.Context(), "info", "--config", path, "--retries", "0")
	mcptest.Contains(t, got.stderr, "warning: headersHelper is not run", "--header")
}

func quoteValue(pair string) string { return strings.Replace(pair, "=", "='", 1) + "'" }

func TestTheWindowGetsAnImportedServerUnresolved(t *testing.T) {
	var got string
	run(t.Context(), []string{"--config", configs + "vscode-mcp.json", "--server", "tickets", "--header", "A: b"}, nil, io.Discard, io.Discard, func(_ context.Context, launch Launch) error {
		got = fmt.Sprint(launch.Target.Origin.Name, launch.Target.Header)
		return nil
	})
	mcptest.Equal(t, "launch", got, "ticketsmap[A:[b] Authorization:[Bearer ${input:key}]]")
}

func TestSecretInputStaysOutOfTheCaptureWhateverItsName(t *testing.T) {
	folder, via := t.TempDir(), mcptest.Stdio(mcptest.Behaviour{})
	env := rawjson.Object{{Name: "PIN", Value: rawjson.Quote("${input:pin}")}}
	for _, pair := range via.Env {
		name, value, _ := strings.Cut(pair, "=")
		env = env.With(name, rawjson.Quote(value))
	}
	file := mcptest.WriteFile(t, filepath.Join(folder, "mcp.json"), fmt.Sprintf(`{"inputs":[{"id":"pin","password":true}],
"servers":{"mine":{"command":%s,"args":["${input:pin}"],"env":%s}}}`, rawjson.Quote(via.Command), env.Raw()))
	execute(t.Context(), "call", "echo", "--config", file, "--input", "input:pin=73195528", "--capture", filepath.Join(folder, "capture.jsonl")).want(t, 0, "{}\n")
	mcptest.NoSecretsUnder(t, folder, []string{"73195528"})
}
