package cli

import (
	"bufio"
	"encoding/pem"
	"io"
	"log"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"mcploupe/core/server/demo"
	"mcploupe/internal/dev/mcptest"
)

// initializeThroughTap returns the reply to a client's first request.
func initializeThroughTap(t *testing.T, target ...string) string {
	const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
		`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"c","version":"1"}}}` + "\n"
	input, toTap := io.Pipe()
	fromTap, output := io.Pipe()
	go func() { _, _ = io.WriteString(toTap, initialize) }()
	go func() {
		run(t.Context(), append([]string{"tap"}, target...), input, output, io.Discard, nil)
		_ = output.Close()
	}()
	reply, _ := bufio.NewReader(fromTap).ReadString('\n') // a tap that fails gives no reply
	_ = toTap.Close()
	mcptest.Must(io.Copy(io.Discard, fromTap))
	return reply
}

func TestTapUsesAndRefreshesStoredTokens(t *testing.T) {
	home := tapHome(t)
	local := demo.New()
	defer local.Close()
	server := mcptest.Protect(t, local.Handler(), mcptest.OAuthOptions{})
	mcptest.Contains(t, initializeThroughTap(t, server.URL), `"error"`)
	logIn(t, server.URL)
	mcptest.Contains(t, initializeThroughTap(t, server.URL), `"serverInfo"`)
	server.Expire()
	mcptest.Contains(t, initializeThroughTap(t, server.URL), `"serverInfo"`)
	mcptest.Equal(t, "the grants", server.Grants(), "authorization_code refresh_token")
	mcptest.NoSecretsUnder(t, home, server.Secrets())
}

func TestTapTakesACACertificateAndAConfiguration(t *testing.T) {
	home := tapHome(t)
	local := demo.New()
	defer local.Close()
	server := httptest.NewUnstartedServer(local.Handler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	folder := t.TempDir()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	ca := mcptest.WriteFile(t, filepath.Join(folder, "ca.pem"), string(certificate))
	config := mcptest.WriteFile(t, filepath.Join(folder, "mcp.json"),
		`{"mcpServers":{"other":{"command":"absent"},"secure":{"url":"`+server.URL+`","headers":{"X-Api-Key":"from-the-file"}}}}`)

	mcptest.Contains(t, initializeThroughTap(t, server.URL), `"error"`, "certificate")
	mcptest.Contains(t, initializeThroughTap(t, "--ca-cert", ca, server.URL), `"serverInfo"`)
	mcptest.Contains(t, initializeThroughTap(t, "--ca-cert", ca, "--config", config, "--server", "secure"), `"serverInfo"`)
	mcptest.NoSecretsUnder(t, home, []string{"from-the-file"})
}
