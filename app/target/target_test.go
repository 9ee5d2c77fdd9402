package target

import (
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
)

func TestWithLine(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	t.Setenv("USERPROFILE", "/home/me")
	for line, want := range map[string]string{
		`$ A=1 npx -y @x/server-fs "~/My Notes" '' $HOME`: `|npx ["-y" "@x/server-fs" "/home/me/My Notes" "" "$HOME"] [A=1] server-fs`,
		" HTTPS://h.example/mcp\n":                        `https://h.example/mcp| [] [] h.example`,
		"localhost:3001/mcp":                              `http://localhost:3001/mcp| [] [] localhost:3001`,
		`node "x`:                                         `the command line has an unterminated double-quoted string`,
		`cd x && node y`: `&& needs a shell, but commands run without one: ` +
			`set the working directory under Options, or use sh -c '…'`,
	} {
		server, err := Default().WithLine(line)
		got := fmt.Sprintf("%s|%s %q %v %s", server.URL, server.Command, server.Args, server.Env, server.Name())
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", line, got, want)
		}
	}
}

func TestEditingAMaskedLineKeepsItsCredentialsFromOtherOrigins(t *testing.T) {
	server := Target{URL: "https://a.example/mcp?token=s%21", Header: http.Header{"Authorization": {"x"}}}
	same, err := server.WithEditedLine("https://a.example/v2?token=[masked]")
	if same.URL != "https://a.example/v2?token=s%21" || same.Header == nil || err != nil {
		t.Errorf("same origin: %+v, %v", same, err)
	}
	if other, _ := server.WithEditedLine("https://b.example/mcp"); other.Header != nil {
		t.Error("the headers went to another origin")
	}
	if _, err := server.WithEditedLine("https://b.example/mcp?token=[masked]"); err == nil {
		t.Error("the token went to another origin")
	}
}

func TestSettingsAsPeopleTypeThem(t *testing.T) {
	typed := Default().Settings()
	typed.Env, typed.Headers, typed.Timeout = "# mine\r\nexport A = \"b c\"\r\n\r\nD=\r\n", "x-key:  v \r\n", "1.5"
	server, err := Default().WithSettings(typed)
	if got := fmt.Sprintf("%q %v", server.Env, server.Header); got != `["A=b c" "D="] map[X-Key:[v]]` || server.Timeout != 1500*time.Millisecond || err != nil {
		t.Errorf("got %s, %s, %v", got, server.Timeout, err)
	}
	for _, text := range []string{"0", "-1", "NaN", "inf", "1e300", "soon"} {
		if _, err := human.ParseDuration(text); err == nil {
			t.Errorf("the time %q was accepted", text)
		}
	}
}

func TestCommandLine(t *testing.T) {
	server := Target{
		Command: "node", Args: []string{"my server.js"}, Env: []string{"TOKEN=sesame-open"},
		Timeout: 2 * time.Second, ConnectTimeout: Default().ConnectTimeout,
	}
	request := jsonrpc.Message{Method: "tools/call", Params: []byte(`{"name":"a;b","arguments":{"q":"it's $x"},"_meta":{"progressToken":1}}`)}
	want := `mcploupe call 'a;b' --args '{"q":"it'\''s $x"}' --timeout 2s --env 'TOKEN=[masked]' -- node 'my server.js'`
	if runtime.GOOS == "windows" {
		want = strings.NewReplacer("mcploupe", "mcploupe-cli", `'\''`, "''").Replace(want)
	}
	if got := server.CommandLine(request); got != want {
		t.Errorf("got %s", got)
	}
}
