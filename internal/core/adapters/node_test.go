package adapters_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/adapters"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/tracer"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/internal/dev/tracetest"
)

// nodePackages returns the example's node_modules, which `make test-deps` installs.
func nodePackages(t *testing.T) string {
	packages := filepath.Join(mcptest.Root(), "examples", "tracing", "typescript", "node_modules")
	mcptest.Need(t, filepath.Join(packages, ".bin", "esbuild"))
	return packages
}

// nodeExample needs Node 22, which runs TypeScript. The other tests use the Node on PATH.
func nodeExample(t *testing.T) transport.Stdio {
	node := os.Getenv("MCPLOUPE_NODE22")
	if node == "" {
		node = mcptest.Tool(t, "node22/bin/node")
	}
	return transport.Stdio{Command: node, Args: []string{filepath.Join(nodePackages(t), "..", "server.ts")}}
}

// nodeServer copies a file of testdata/node to where it finds the example's packages.
func nodeServer(t *testing.T, name string) transport.Stdio {
	folder := t.TempDir()
	if err := os.Symlink(nodePackages(t), filepath.Join(folder, "node_modules")); err != nil {
		t.Fatal(err)
	}
	source := mcptest.Must(os.ReadFile(filepath.Join("testdata", "node", name)))
	script := mcptest.WriteFile(t, filepath.Join(folder, name), string(source))
	return transport.Stdio{Command: mcptest.Need(t, "node"), Args: []string{script}}
}

// nodeBundle makes one minified CommonJS file of a server, with a source map.
func nodeBundle(t *testing.T, server transport.Stdio) transport.Stdio {
	bundle := filepath.Join(t.TempDir(), "bundle.cjs")
	esbuild := exec.Command(filepath.Join(nodePackages(t), ".bin", "esbuild"), server.Args[0],
		"--bundle", "--minify", "--keep-names", "--sourcemap", "--platform=node", "--outfile="+bundle)
	if output, err := esbuild.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return transport.Stdio{Command: mcptest.Need(t, "node"), Args: []string{"--enable-source-maps", bundle}}
}

func TestNodeExample(t *testing.T) { tracetest.Run(t, nodeExample(t)) }

func TestNodeExampleInABundle(t *testing.T) { tracetest.Run(t, nodeBundle(t, nodeExample(t))) }

func TestNodeOverHTTP(t *testing.T) { testOverHTTP(t, nodeExample(t)) }

func TestNodeMiddleware(t *testing.T) { testMiddleware(t, nodeServer(t, "middleware.mjs")) }

func TestNodeSources(t *testing.T) {
	s := tracetest.Start(t, nodeServer(t, "middleware.mjs"), client.WithRevision(schema.Revision20251125))
	awaitAdapterLine(s, `"sdk":"@modelcontextprotocol/server"`, `"sdkVersion":"2.6.0"`, "audit", "outer", "middle", "inner")
	call := s.Call("circular", `{}`)
	mcptest.Contains(t, call.Answer(), "handled")
	wantSource(t, call.Step("middle", capture.EventRequest).Source, "function middle")
	wantSource(t, call.Handler().Source, "registerTool(name")

	mcptest.Must(s.Client.GetPrompt(t.Context(), "greet", nil))
	audit := s.Await("the extension's middleware", func(record capture.Record) bool { return record.Listener == "audit" })
	wantSource(t, audit.Source, "ctx.use")
	wantSource(t, nodeHandlerOf(s, "prompts/get").Source, "registerPrompt")
}

func nodeHandlerOf(s *tracetest.Session, method string) capture.Record {
	return s.Await("the handler of "+method, func(record capture.Record) bool {
		return record.Kind == capture.KindHandler && record.Method == method
	})
}

func TestNodeHandlersOfTheFirstSDK(t *testing.T) {
	plain := nodeServer(t, "handlers.cjs")
	for name, server := range map[string]transport.Stdio{"CommonJS": plain, "bundle": nodeBundle(t, plain)} {
		t.Run(name, func(t *testing.T) {
			server.Env = []string{"NODE_OPTIONS=--require ./testdata/node/preload.cjs"}
			s := tracetest.Start(t, server)
			awaitAdapterLine(s, `"sdk":"@modelcontextprotocol/sdk"`, `"sdkVersion":"1.32.3"`)
			call := s.Call("preloaded", `{}`)
			mcptest.Contains(t, call.Answer(), "preloaded: true")
			wantSource(t, call.Handler().Source, `registerTool("preloaded"`)

			call = s.Call("crash", `{}`)
			mcptest.Contains(t, call.Answer(), `"isError":true`)
			mcptest.Equal(t, "the error", call.Handler().Error, "the ledger is locked")
			mcptest.Contains(t, call.Handler().Stack, "openLedger", "handlers.cjs:10")
			wantSource(t, call.Handler().Source, `registerTool("crash"`)

			for _, request := range [][3]string{
				{"prompts/get", `{"name":"greet"}`, "registerPrompt"},
				{"resources/read", `{"uri":"test://readme"}`, `registerResource("readme"`},
				{"resources/read", `{"uri":"test://users/7"}`, `registerResource("user"`},
				{"resources/subscribe", `{"uri":"test://readme"}`, "setRequestHandler"},
			} {
				var exchange int64
				mcptest.Must(s.Client.Send(t.Context(), request[0], []byte(request[1]), client.OnSent(func(sent int64) { exchange = sent })))
				handler := s.Await("the handler", func(record capture.Record) bool {
					return record.Kind == capture.KindHandler && record.Exchange == exchange
				})
				wantSource(t, handler.Source, request[2])
			}
			nodeHandlerOf(s, "notifications/initialized")
			wantNoRefusedLines(t, s)
		})
	}
}

func TestNodeServerEverything(t *testing.T) {
	s := tracetest.Start(t, mcptest.NPM(t, "mcp-server-everything", "stdio"))
	call := s.Call("echo", `{"message":"hi"}`)
	mcptest.Contains(t, call.Answer(), "Echo: hi")
	wantSource(t, call.Handler().Source, "registerTool")
}

func TestNodeUnknownSDK(t *testing.T) {
	s := tracetest.Start(t, nodeServer(t, "unknown.mjs"))
	mcptest.Contains(t, s.Call("plain", `{}`).Answer(), "handled")
	awaitAdapterLine(s, "cannot be traced", "_withMiddleware")
}

func TestNodeKeepsTheLinesBeforeAnExit(t *testing.T) {
	s := tracetest.Start(t, nodeServer(t, "middleware.mjs"))
	call := s.Call("exit", `{}`)
	mcptest.Contains(t, call.Answer(), "error: ")
	mcptest.Equal(t, "inner's outcome", call.Step("inner", capture.EventRequest).Outcome, capture.OutcomeUnchanged)
}

func TestNodeExitsByItself(t *testing.T) {
	server := nodeServer(t, "handlers.cjs")
	store := mcptest.NewCapture(t)
	traced := mcptest.Must(tracer.Start(new(dispatch.Table), store))
	defer traced.Close()
	dir := mcptest.Must(adapters.Install())
	defer func() { _ = dir.Remove() }()
	run := func(env []string, args ...string) string {
		command := exec.CommandContext(t.Context(), server.Command, args...)
		command.Env = append(os.Environ(), env...)
		command.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n")
		return string(mcptest.Must(command.CombinedOutput()))
	}
	const pong = `{"result":{},"jsonrpc":"2.0","id":1}` + "\n"

	mcptest.Equal(t, "the output with no SDK", run(traced.Env(nil), "-p", "Object.keys({_serverInfo: 1}).length"), "1\n")
	mcptest.Contains(t, strings.Join(traced.Warnings(), ""), "no adapter attached")

	noTracer := dir.Env([]string{"MCPLOUPE_TRACE=tcp://:secret@" + mcptest.FreeAddress(t)})
	mcptest.Equal(t, "the output with no tracer", run(noTracer, server.Args...), pong)

	mcptest.Equal(t, "the traced output", run(traced.Env(nil), server.Args...), pong)
	mcptest.Eventually(t, "the rebuilt exchange", func() bool { return len(mcptest.Records(t, store, capture.KindMessage)) == 2 })
}
