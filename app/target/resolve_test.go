package target

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcploupe/core/client/oauth"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func missingOf(t *testing.T, server Target) string {
	t.Helper()
	_, err := server.Resolve(nil)
	missing, ok := errors.AsType[*MissingError](err)
	if !ok {
		t.Fatalf("error = %v", err)
	}
	return fmt.Sprint(missing.Variables)
}

func TestResolve(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("HOME", "/home/me")
	t.Setenv("USERPROFILE", "/home/me")
	t.Setenv("SET", "outer")
	t.Setenv("EMPTY", "")
	mcptest.WriteFile(t, filepath.Join(folder, ".env"), "\uFEFF# mine\r\nexport A=\"b c\"\r\nB=file\r\n")
	server := Target{
		Command: "~/bin/x", Dir: "sub", Env: []string{"B=entry"},
		Args:   []string{"${input:pin}", "${env:SET}", "${EMPTY:-d:e}", "${UNSET:-}", "${A}", "${userHome}${/}", "${x#y} $SET", "${NOWHERE}", "${input:pin}"},
		Origin: &Origin{Folder: folder, EnvFile: "${workspaceFolder}/.env", Inputs: []Variable{{Name: "input:pin", Description: "PIN", Secret: true}}},
	}
	mcptest.Equal(t, "missing", missingOf(t, server), "[{input:pin PIN  true} {NOWHERE   false}]")
	got := mcptest.Must(server.Resolve(map[string]string{"input:pin": "${SET}-1234", "NOWHERE": "", "SET": "given"}))
	mcptest.Equal(t, "resolved", fmt.Sprintf("%s %q %q %s %v", got.Command, got.Args, got.Env, got.Dir, got.Origin),
		`/home/me/bin/x ["${SET}-1234" "given" "d:e" "" "b c" `+strconv.Quote("/home/me"+string(filepath.Separator))+
			` "${x#y} $SET" "" "${SET}-1234"] ["B=entry" "A=b c"] `+filepath.Join(folder, "sub")+` <nil>`)
	mcptest.Equal(t, "the secret is known", slices.Contains(got.Credentials(), "${SET}-1234"), true)
	mcptest.Equal(t, "masked", got.Masked().Args[0], "[masked]")
	mcptest.Equal(t, "the original", server.Args[0], "${input:pin}")

	server.Origin = nil
	mcptest.Equal(t, "without an origin", mcptest.Must(server.Resolve(nil)).Args[1], "${env:SET}")
}

func TestABrokenEnvFileIsNamedAndNotRepeated(t *testing.T) {
	for _, text := range []string{"A=\"sesame\n", "what is this?\nA=sesame\n", "A=b\nsesame"} {
		path := mcptest.WriteFile(t, filepath.Join(t.TempDir(), ".env"), text)
		_, err := Target{Command: "x", Origin: &Origin{EnvFile: path}}.Resolve(nil)
		if err == nil || !strings.Contains(err.Error(), path) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%q: error = %v", text, err)
		}
	}
}

func TestAnEnvFilePastTheLimitIsRefused(t *testing.T) {
	path := mcptest.WriteFile(t, filepath.Join(t.TempDir(), ".env"), "")
	mcptest.Equal(t, "growing the file", os.Truncate(path, 64<<20+1), nil)
	mcptest.WithinBudget(t, 256<<20, func() {
		_, err := Target{Command: "x", Origin: &Origin{EnvFile: path}}.Resolve(nil)
		mcptest.Contains(t, fmt.Sprint(err), "limit of 64 MiB")
	})
}

func TestStoreKeepsEverySettingAndNoCredential(t *testing.T) {
	server := Target{
		Demo: true, Listeners: "l", URL: "https://me:sesame1@h.example/?token=sesame2&key=${K}", Style: "sse", CACert: "a", ClientCert: "b", ClientKey: "c",
		Header:  http.Header{"Authorization": {"Bearer sesame3"}, "X-Api-Key": {"Bearer ${input:key}"}},
		OAuth:   oauth.Client{ID: "i", Secret: "sesame4", Machine: true},
		Command: "x", Args: []string{"--token", "sesame5", "--token=sesame6"}, Env: []string{"API_KEY=${K:-sesame7}"}, Dir: "d", Roots: []string{"r"},
		Trace: true, Revision: "2025-06-18", Timeout: 1, ConnectTimeout: 2, Retries: 4, MaxMessage: 5, Origin: &Origin{File: "f", Name: "n"},
		Profile: Profile{Info: `{"name":"n"}`, Meta: `{"tenant":"t"}`},
	}
	for field, value := range reflect.ValueOf(server).Fields() {
		if value.IsZero() && field.IsExported() && field.Name != "Local" {
			t.Errorf("the test does not set %s", field.Name)
		}
	}
	public, private := server.Store()
	text := rawjson.MustEncode(public)
	mcptest.Equal(t, "credentials in "+string(text), strings.Contains(string(text), "sesame"), false)
	mcptest.Contains(t, string(text), "Bearer ${input:key}", "key=${K}")
	var read Stored
	mcptest.Equal(t, "decoding", rawjson.Decode(text, &read), nil)
	if got := read.Target(private); !reflect.DeepEqual(got, server) || got.Fingerprint() != server.Fingerprint() {
		t.Errorf("got %+v", got)
	}

	read.Origin = nil
	mcptest.Equal(t, "missing", missingOf(t, read.Target("")),
		"[{url   true} {token   true} {client-secret   true} {token_2   true} {token_3   true} {API_KEY   true} {Authorization   true}]")
	_, private = read.Target("").Store()
	mcptest.Equal(t, "the private part of masks", private, "")
}

func TestAMaskIsFilledFromTheKeyringOrTheUser(t *testing.T) {
	stored := Stored{Command: "x", Env: []string{"API_KEY=[masked]"}}
	mcptest.Equal(t, "from version 1", stored.Target(string(mcptest.Must(os.ReadFile("testdata/private-version1.json")))).Env[0], "API_KEY=sesame-open")
	mcptest.Equal(t, "given", mcptest.Must(stored.Target("").Resolve(map[string]string{"API_KEY": "typed"})).Env[0], "API_KEY=typed")
}

func TestAnyWordsComeBackFromTheStore(t *testing.T) {
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"--token", "KEY", "=", ": ", " ", "Bearer ", "Authorization", "h://", "u:", "@", "?sig=", "&key=",
		"${A}", "${A:-b}", "${i:d}", "x", "é",
	}), 0, 8)
	word := rapid.Map(pieces, func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		server := Default()
		server.URL, server.Args, server.Env = word.Draw(t, "url"), rapid.SliceOfN(word, 1, 4).Draw(t, "args"), rapid.SliceOfN(word, 1, 3).Draw(t, "env")
		if public, private := server.Store(); !reflect.DeepEqual(public.Target(private), server) {
			t.Fatalf("got %+v from %+v and %s", public.Target(private), public, private)
		}
	})
}

func TestAReferenceIsMaskedWholeOrNotAtAll(t *testing.T) {
	for address, want := range map[string]string{"h://${input:user}@x": "h://${input:user}@x", "h://${U:-me}:${P:-sesame}@x": "h://[masked]@x"} {
		mcptest.Equal(t, address, Target{URL: address}.Masked().URL, want)
	}
}

func TestFingerprintFollowsWhatIsRun(t *testing.T) {
	seen := map[string]bool{}
	for _, server := range []Target{
		{}, {Command: "a"}, {URL: "a"}, {Dir: "a"}, {Args: []string{"a", "b"}}, {Args: []string{"a b"}}, {Env: []string{"a b"}},
		{Header: http.Header{"a": {"b"}}}, {Origin: &Origin{EnvFile: "a"}}, {Origin: &Origin{Folder: "a"}},
	} {
		mcptest.Equal(t, fmt.Sprintf("%+v is like another", server), seen[server.Fingerprint()], false)
		seen[server.Fingerprint()] = true
	}
	mcptest.Equal(t, "with a timeout", Target{Timeout: 1}.Fingerprint(), Target{}.Fingerprint())
}

func TestTheIdentityProvidersSecretsAreStoredPrivately(t *testing.T) {
	server := Default()
	server.URL = "https://h.example/mcp"
	server.OAuth = oauth.Client{DPoP: true, IDPIssuer: "https://idp.example", IDPClientID: "c", IDPSecret: "sesame1", IDToken: "sesame2"}
	public, private := server.Store()
	mcptest.Equal(t, "credentials in the file", strings.Contains(string(rawjson.MustEncode(public)), "sesame"), false)
	mcptest.Equal(t, "the client", public.Target(private).OAuth, server.OAuth)
}
