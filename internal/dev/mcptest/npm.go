package mcptest

import (
	"cmp"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"mcploupe/core/transport"
	"mcploupe/internal/core/process"
)

// Root returns the folder of the module.
func Root() string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", "..")
}

// Need returns the path of a program. Without it the test is skipped, but fails
// under `make test`, which has installed them all.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("MCPLOUPE_TEST_ALL") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("%v; `make test` installs it", err)
	}
	return path
}

// Tool returns the path of a program in the folder where the Makefile installs tools, as Need does.
func Tool(t testing.TB, path string) string {
	t.Helper()
	cache, _ := os.UserCacheDir() // without one the program is not found
	return Need(t, filepath.Join(cmp.Or(os.Getenv("MCPLOUPE_TOOLS"), filepath.Join(cache, "mcploupe-tools")), path))
}

// NPM returns a transport that starts a program of the packages in testdata/npm.
func NPM(t testing.TB, program string, args ...string) transport.Stdio {
	t.Helper()
	path := filepath.Join(Root(), "internal/dev/mcptest/testdata/npm/node_modules/.bin", program)
	return transport.Stdio{Command: Need(t, path), Args: args}
}

// EverythingHTTP starts the reference server on Streamable HTTP.
func EverythingHTTP(t testing.TB) transport.HTTP { return everythingOn(t, "streamableHttp", "mcp") }

// EverythingSSE starts the reference server on HTTP+SSE.
func EverythingSSE(t testing.TB) transport.HTTP { return everythingOn(t, "sse", "sse") }

func everythingOn(t testing.TB, style, path string) transport.HTTP {
	t.Helper()
	address := FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	server := NPM(t, "mcp-server-everything", style)
	server.Env = []string{"PORT=" + port}
	Background(t, process.Spec(server))
	awaitListening(t, address)
	return transport.HTTP{URL: "http://" + address + "/" + path}
}

func awaitListening(t testing.TB, address string) {
	t.Helper()
	Eventually(t, "the server to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

// Background runs a program until the test ends, and discards its output.
func Background(t testing.TB, spec process.Spec) *process.Child {
	t.Helper()
	child, err := process.Start(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	for _, output := range []*os.File{child.Stdout, child.Stderr} {
		go func() { _, _ = io.Copy(io.Discard, output) }()
	}
	t.Cleanup(func() {
		child.Stop(0)
		_ = errors.Join(child.Stdin.Close(), child.Stdout.Close(), child.Stderr.Close())
	})
	return child
}

// FreeAddress returns a loopback address on which nothing listens.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err == nil {
		err = listener.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return listener.Addr().String()
}
