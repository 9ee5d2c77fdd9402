package cli

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/core/server/demo"
	"mcploupe/internal/dev/mcptest"
)

func TestPromptsCompletionTasksAndLogsInBothEras(t *testing.T) {
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		local := func(args ...string) outcome {
			return execute(t.Context(), append(args, "--demo", "--protocol", revision)...)
		}
		local("prompt", "greet", "--arg", "name=007").want(t, 0, "user:\nWrite a short greeting for 007.\n")
		local("complete", "greet", "name=a").want(t, 0, "Ada\nAlan\n")
		mcptest.Contains(t, local("complete", "demo://users/{id}", "id=4", "--json").stdout, `"values":["42"]`)

		task := local("call", "sleep", "--arg", "seconds=0.01", "--task")
		task.want(t, 0, "Slept for 0.01 s.\n")
		mcptest.Contains(t, task.stderr, "task ", " completed")

		mcptest.Contains(t, local("call", "process_data", "--arg", "dataset=d", "--log-level", "INFO").stderr, "info: reading d")
		mcptest.Equal(t, "the log above error", local("call", "process_data", "--arg", "dataset=d", "--log-level", "error").stderr, "")
	}
}

func TestRootsAndSamplingOnTheReferenceServer(t *testing.T) {
	everything := mcptest.NPM(t, "mcp-server-everything").Command
	mcptest.Contains(t, execute(t.Context(), "call", "get-roots-list", "--root", "/srv/my files", "--", everything).stdout, "file:///srv/my%20files")
	mcptest.Contains(t, execute(t.Context(), "call", "trigger-sampling-request", "--arg", "prompt=hi", "--sample", "by hand", "--", everything).stdout, `"text": "by hand"`)
}

func TestCacheHintsAreShown(t *testing.T) {
	cached := mcptest.Behaviour{Modern: true, Pages: map[string]string{"": `{"tools":[],"ttlMs":90000,"cacheScope":"public"}`}}
	mcptest.Contains(t, against(t, cached, "list", "tools").stderr, "fresh for 1m30s, public")
}

// browsing follows the address of a sign-in as it is printed.
type browsing struct{ t *testing.T }

func (b browsing) Write(text []byte) (int, error) {
	if _, address, found := strings.Cut(string(text), "open this URL:\n"); found {
		go func() {
			if err := mcptest.Browse(b.t.Context(), strings.TrimSpace(address)); err != nil && b.t.Context().Err() == nil {
				b.t.Error(err)
			}
		}()
	}
	return len(text), nil
}

func TestLoginKeepsTokensForLaterCommandsAndOutOfTheCapture(t *testing.T) {
	local := demo.New()
	defer local.Close()
	server := mcptest.Protect(t, local.Handler(), mcptest.OAuthOptions{ClientID: "loupe", ClientSecret: "the-client-secret"})
	path := filepath.Join(t.TempDir(), "capture.jsonl")
	call := []string{"call", "echo", "--arg", "message=hi", "--client-id", "loupe", "--client-secret", "the-client-secret", "--capture", path, server.URL}
	refused := execute(t.Context(), append(call, "--json")...)
	refused.want(t, 3, "")
	mcptest.Equal(t, "the status", refused.failure("httpStatus"), "401")
	mcptest.Contains(t, refused.failure("hint"), "--login")

	mcptest.Equal(t, "the exit status", run(t.Context(), append(call, "--login"), nil, io.Discard, browsing{t}, nil), 0)
	server.Expire()
	execute(t.Context(), call...).want(t, 0, "hi\n")
	mcptest.Contains(t, fmt.Sprint(server.Grants()), "authorization_code refresh_token")

	for _, format := range []string{"har", "otlp"} {
		execute(t.Context(), "export", path, "--format", format, "--output", path+"."+format).want(t, 0, "")
		mcptest.Contains(t, string(mcptest.Must(os.ReadFile(path+"."+format))), "tools/call echo")
	}
	mcptest.Contains(t, string(mcptest.Must(os.ReadFile(path+".har"))), "Bearer [masked]", "grant_type=refresh_token", `"status":401`)
	mcptest.NoSecretsUnder(t, filepath.Dir(path), server.Secrets())
	execute(t.Context(), "logout", server.URL).want(t, 0, "")
	execute(t.Context(), call...).want(t, 3, "")
}

func TestPrivateAuthorityAndClientCertificate(t *testing.T) {
	local := demo.New()
	defer local.Close()
	server := httptest.NewUnstartedServer(local.Handler())
	server.TLS, server.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	write := func(kind string, der []byte) string {
		// As Notepad saves it.
		text := "\uFEFF" + strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})), "\n", "\r\n")
		return mcptest.WriteFile(t, filepath.Join(t.TempDir(), "file.pem"), text)
	}
	certificate := write("CERTIFICATE", server.Certificate().Raw)
	key := write("PRIVATE KEY", mcptest.Must(x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)))
	call := func(flags ...string) outcome {
		return execute(t.Context(), append([]string{"call", "echo", "--arg", "message=hi", "--retries", "0", server.URL}, flags...)...)
	}
	mcptest.Contains(t, call().stderr, "is not trusted", "--ca-cert")
	call("--ca-cert", certificate).want(t, 4, "")
	mcptest.Contains(t, call("--ca-cert", key).stderr, "holds no certificate")
	call("--ca-cert", certificate, "--client-cert", certificate, "--client-key", key).want(t, 0, "hi\n")
}
