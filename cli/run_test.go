package cli

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

const sampleCalls = "../app/suite/testdata/version1.json"

func savedCalls(t *testing.T, calls string) (path, report string) {
	folder := t.TempDir()
	return mcptest.WriteFile(t, filepath.Join(folder, "calls.json"), `{"calls":[`+calls+`]}`), filepath.Join(folder, "out", "junit.xml")
}

// readXML fails the test unless the file is well-formed.
func readXML(t *testing.T, path string) string {
	t.Helper()
	text := mcptest.Must(os.ReadFile(path))
	mcptest.Equal(t, "parsing", xml.Unmarshal(text, new(struct{})), nil)
	return string(text)
}

func TestRunPasses(t *testing.T) {
	got := execute(t.Context(), "run", sampleCalls, "--demo")
	mcptest.Equal(t, got.stdout, got.status, 0)
	mcptest.Contains(t, got.stdout, "✓ adds  tools/call add", "4 passed, 0 failed")
	mcptest.Contains(t, execute(t.Context(), "run", sampleCalls, "--demo", "--only", "lists", "--only", "adds").stdout, "2 passed, 0 failed")
}

func TestRunSaysWhatWasExpectedAndWhatCame(t *testing.T) {
	path, _ := savedCalls(t, `{"name":"a","tool":"add","arguments":{"a":2,"b":2},"expect":[".content[0].text == \"3\""]},{"name":"b","method":"tools/list"}`)
	mcptest.Contains(t, execute(t.Context(), "run", path, "--demo").stdout, "✗ a", "    expected: \"3\"\n    got:      \"4\"\n✓ b")
	got := execute(t.Context(), "run", path, "--demo", "--json")
	got.stdout = regexp.MustCompile(`Ns":\d+`).ReplaceAllString(got.stdout, `Ns":1`)
	got.want(t, 1, `{"calls":[{"name":"a","passed":false,"durationNs":1,"failures":[{"assertion":".content[0].text == \"3\"","expected":"\"3\"","got":"\"4\""}]},`+
		`{"name":"b","passed":true,"durationNs":1,"failures":[]}],"passed":1,"failed":1}`+"\n")
	mcptest.Equal(t, "stderr", got.stderr, "")
}

func TestRunStartsADeadServerAgain(t *testing.T) {
	path, report := savedCalls(t, `{"name":"dies","tool":"exit"},{"name":"lives","tool":"echo"}`)
	for _, behaviour := range []mcptest.Behaviour{old, modern} {
		got := against(t, behaviour, "run", path, "--junit", report)
		mcptest.Equal(t, "status", got.status, 1)
		mcptest.Contains(t, got.stdout, "✗ dies", "ledger is locked", "✓ lives")
		mcptest.Contains(t, readXML(t, report), `tests="2" failures="1" errors="0"`, "<failure message=", "ledger is locked")
	}
}

func TestJUnitIsValidAndMaskedWhateverTheServerSends(t *testing.T) {
	path, report := savedCalls(t, `{"name":"<a>","tool":"t"}`)
	rude := mcptest.Behaviour{Replies: map[string]string{"tools/call": `"result":{"isError":true,"content":[{"type":"text","text":"]]><x>&\u0000\u001b\uffff\ud800 sesame<open"}]}`}}
	got := against(t, rude, "run", path, "--junit", report, "--env", "API_TOKEN=sesame<open")
	text := readXML(t, report)
	mcptest.Contains(t, text, "]]&gt;&lt;x&gt;", "[masked]")
	mcptest.Equal(t, "a secret is shown", strings.Contains(text+got.stdout, "sesame"), false)
}

func TestJUnitIsWrittenWhenConnectingFails(t *testing.T) {
	_, report := savedCalls(t, "")
	against(t, mcptest.Behaviour{ExitStatus: new(9)}, "run", sampleCalls, "--junit", report).want(t, 4, "")
	mcptest.Contains(t, readXML(t, report), `tests="4" failures="0" errors="4"`, `<error message="The server exited while starting`)
}

func TestRunRefusesMistakes(t *testing.T) {
	empty, _ := savedCalls(t, "")
	for want, args := range map[string][]string{
		"has no calls":           {empty, "--demo"},
		`no call named "nope"`:   {sampleCalls, "--demo", "--only", "nope"},
		"would overwrite":        {empty, "--demo", "--junit", empty},
		"saved calls is missing": {"--demo"},
		"no server given":        {sampleCalls},
	} {
		got := execute(t.Context(), append([]string{"run"}, args...)...)
		got.want(t, 2, "")
		mcptest.Contains(t, got.stderr, want)
	}
}
