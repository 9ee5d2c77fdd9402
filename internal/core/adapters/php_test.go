package adapters_test

import (
	"cmp"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/process"
	"mcploupe/internal/core/tracer"
	"mcploupe/internal/dev/mcptest"
	"mcploupe/internal/dev/tracetest"
)

func phpTestdata(name string) string {
	return filepath.Join(mcptest.Root(), "internal/core/adapters/testdata/php", name)
}

// phpCommand runs PHP on the real SDK if MCPLOUPE_PHP_AUTOLOAD names a Composer autoloader, or else on a stand-in.
func phpCommand(t *testing.T, args []string, env ...string) transport.Stdio {
	t.Helper()
	php := mcptest.Need(t, "php")
	autoloader := cmp.Or(os.Getenv("MCPLOUPE_PHP_AUTOLOAD"), phpTestdata("sdk/autoload.php"))
	output, err := exec.CommandContext(t.Context(), php, autoloader).CombinedOutput()
	if err != nil && os.Getenv("MCPLOUPE_TEST_ALL") == "" {
		t.Skipf("%s; `make test` installs it", output)
	}
	env = append(env, "MCPLOUPE_PHP_AUTOLOAD="+autoloader, "TMPDIR="+t.TempDir())
	return transport.Stdio{Command: php, Args: args, Env: env}
}

func startPHP(t *testing.T, env ...string) *tracetest.Session {
	t.Helper()
	return tracetest.Start(t, phpCommand(t, []string{phpTestdata("server.php")}, env...))
}

func phpEcho(s *tracetest.Session, message string) *tracetest.Call {
	return s.Call("echo", `{"message":"`+message+`"}`)
}

// awaitPHPNote waits for a note or a problem from the adapter.
func awaitPHPNote(s *tracetest.Session, text string) capture.Record {
	return s.Await("the note "+text, func(record capture.Record) bool {
		return record.Kind == capture.KindAdapter && strings.Contains(record.Note, text)
	})
}

// phpSteps lists the listeners of a finished call.
func phpSteps(s *tracetest.Session, call *tracetest.Call) string {
	call.Answer()
	// The adapter's lines are in order, so those of the call have arrived once a later handler's have.
	s.Call("prepended", `{}`).Handler()
	var steps []string
	for _, record := range s.Records() {
		if record.Kind == capture.KindListener && record.Exchange == call.Exchange() {
			steps = append(steps, record.Listener+" "+cmp.Or(string(record.Reason), string(record.Outcome)))
		}
	}
	return strings.Join(steps, ", ")
}

func TestPHPExample(t *testing.T) {
	tracetest.Run(t, phpCommand(t, []string{filepath.Join(mcptest.Root(), "examples/tracing/php/server.php")}))
}

func TestPHPDispatchers(t *testing.T) {
	const each = "gate unchanged, Audit unchanged, Audit#2 unchanged, sign changed"
	for dispatcher, want := range map[string]string{
		"symfony":   each,
		"immutable": each,
		"provider":  each,
		"subclass":  "SubclassDispatcher::dispatch unchanged, SubclassDispatcher::dispatch changed",
		"opaque":    "OpaqueDispatcher::dispatch unchanged, OpaqueDispatcher::dispatch changed",
	} {
		t.Run(dispatcher, func(t *testing.T) {
			s := startPHP(t, "DISPATCHER="+dispatcher)
			call := phpEcho(s, "hi")
			mcptest.Contains(t, call.Answer(), `"hi, signed"`)
			mcptest.Equal(t, "the steps", phpSteps(s, call), want)
		})
	}
}

func TestPHPListsItsListeners(t *testing.T) {
	s := startPHP(t)
	hello := s.Await("the hello", func(record capture.Record) bool {
		return record.Kind == capture.KindAdapter && record.Language == "php"
	})
	mcptest.Contains(t, string(hello.Raw), `"sdk":"mcp/sdk"`, `"name":"gate"`, `"priority":9,"events":["request","tools-changed"]`)
}

func TestPHPErrorNotificationAndListEvents(t *testing.T) {
	s := startPHP(t)
	crash := s.Call("crash", `{}`)
	mcptest.Contains(t, crash.Answer(), "Sorry: Error while executing tool")
	mcptest.Equal(t, "the outcome", crash.Step("soften", capture.EventError).Outcome, capture.OutcomeChanged)

	mcptest.Contains(t, s.Call("remove", `{}`).Answer(), "removed")
	for event, name := range map[capture.Event]string{
		capture.EventNotification: "closure@server.php:",
		capture.EventToolsChanged: "Audit",
	} {
		s.Await(name, func(record capture.Record) bool {
			return record.Event == event && strings.HasPrefix(record.Listener, name)
		})
	}
}

func TestPHPListenerThrows(t *testing.T) {
	s := startPHP(t)
	call := phpEcho(s, "throw")
	mcptest.Equal(t, "the steps", phpSteps(s, call), "gate failed, Audit not-reached, Audit#2 not-reached")
	gate := call.Step("gate", capture.EventRequest)
	mcptest.Contains(t, gate.Stack, "gate at "+phpTestdata("server.php"), "Caused by RuntimeException: the key is lost")
	for _, ours := range []string{"McpLoupe", "Untraced", "php://filter"} {
		mcptest.Equal(t, "the stack has "+ours, strings.Contains(gate.Stack, ours), false)
	}
	mcptest.Equal(t, "the note's exchange", awaitPHPNote(s, "no ErrorEvent when").Exchange, call.Exchange())

	const onTheWayOut = "gate unchanged, Audit unchanged, Audit#2 unchanged, sign failed, soften changed"
	mcptest.Equal(t, "the steps", phpSteps(s, phpEcho(s, "unsigned")), onTheWayOut)
}

func TestPHPStopPropagation(t *testing.T) {
	s := startPHP(t, "BOOTSTRAP="+phpTestdata("stoppable.php"))
	const want = "gate unchanged, Audit not-reached, Audit#2 not-reached, sign changed"
	call := phpEcho(s, "stop")
	mcptest.Equal(t, "the steps", phpSteps(s, call), want)
	mcptest.Contains(t, call.Step("gate", capture.EventRequest).Note, "stopped propagation")
}

func TestPHPFailAtABreakpoint(t *testing.T) {
	s := startPHP(t)
	s.SetBreakpoint("gate", `.params.arguments.message == "doomed"`)
	call := phpEcho(s, "doomed")
	s.NextPause().Decide(dispatch.Decision{Fail: &jsonrpc.Error{Code: 4001, Message: "not today"}})
	mcptest.Contains(t, call.Answer(), "Internal server error")
	mcptest.Contains(t, phpEcho(s, "hi").Answer(), "hi, signed")
}

func TestPHPRefusedEdit(t *testing.T) {
	s := startPHP(t)
	s.SetBreakpoint("gate", "")
	call := phpEcho(s, "hi")
	paused := s.NextPause()
	paused.Decide(dispatch.Decision{Message: rawjson.Set([]byte(paused.Message), rawjson.Value("5"), "params", "name")})
	paused = s.NextPause()
	mcptest.Contains(t, paused.Refused, `invalid "name"`)
	paused.Decide(dispatch.Decision{})
	mcptest.Contains(t, call.Answer(), `"hi, signed"`)
}

func TestPHPEditsKeepTheirTypes(t *testing.T) {
	s := startPHP(t)
	s.SetBreakpoint("sign", "")
	call := phpEcho(s, "hi")
	paused := s.NextPause()
	const result = `{"content":[{"type":"text","text":"edited"}],"structuredContent":{"empty":{}}}`
	paused.Decide(dispatch.Decision{Message: rawjson.Set([]byte(paused.Message), rawjson.Value(result), "result")})
	mcptest.Contains(t, call.Answer(), `"edited, signed"`, `{"empty":{}}`)

	s.SetBreakpoint("soften", "")
	call = s.Call("crash", `{}`)
	paused = s.NextPause()
	paused.Decide(dispatch.Decision{Message: rawjson.Set([]byte(paused.Message), rawjson.Quote("edited"), "error", "message")})
	mcptest.Contains(t, call.Answer(), "Sorry: edited")
}

func TestPHPCallsQueueBehindAPause(t *testing.T) {
	s := startPHP(t)
	s.SetBreakpoint("gate", `.params.arguments.message == "first"`)
	first := phpEcho(s, "first")
	paused := s.NextPause()
	second := phpEcho(s, "second")
	second.Exchange()
	paused.Decide(dispatch.Decision{})
	mcptest.Contains(t, first.Answer(), "first, signed")
	mcptest.Contains(t, second.Step("sign", capture.EventResponse).After, "second, signed")
}

func TestPHPSuspendedHandler(t *testing.T) {
	s := startPHP(t)
	call := s.Call("progress", `{}`, client.OnProgress(func(schema.Progress) {}))
	mcptest.Contains(t, call.Answer(), `"done"`)
	mcptest.Equal(t, "the note's exchange", awaitPHPNote(s, "php-sdk#386").Exchange, call.Exchange())
	mcptest.Contains(t, call.Handler().Source, phpTestdata("server.php"))
}

func TestPHPUnknownMethod(t *testing.T) {
	s := startPHP(t)
	if _, err := s.Client.Send(t.Context(), "no/such", nil); err == nil {
		t.Error("an unknown method was answered")
	}
	awaitPHPNote(s, "unknown method")
}

func TestPHPWithoutDispatcher(t *testing.T) {
	s := startPHP(t, "DISPATCHER=none")
	mcptest.Contains(t, s.Call("crash", `{}`).Handler().Error, "the ledger is locked")
	awaitPHPNote(s, "no event dispatcher")
}

func TestPHPUnknownSDK(t *testing.T) {
	s := startPHP(t, "BOOTSTRAP="+phpTestdata("unknown-sdk.php"))
	mcptest.Contains(t, phpEcho(s, "hi").Answer(), `"hi, signed"`)
	awaitPHPNote(s, "is not supported")
}

func TestPHPKeepsTheUsersPrependFile(t *testing.T) {
	settings := t.TempDir()
	mcptest.WriteFile(t, filepath.Join(settings, "user.ini"), `auto_prepend_file = "`+phpTestdata("prepend.php")+`"`)
	s := startPHP(t, "PHP_INI_SCAN_DIR="+string(os.PathListSeparator)+settings)
	call := s.Call("prepended", `{}`)
	mcptest.Contains(t, call.Answer(), "the prepended file ran")
	call.Step("gate", capture.EventRequest)
}

func TestPHPWithoutSDKDoesNotAttach(t *testing.T) {
	command := phpCommand(t, []string{phpTestdata("prepend.php")})
	traced := mcptest.Must(tracer.Start(new(dispatch.Table), nil))
	php := exec.CommandContext(t.Context(), command.Command, command.Args...)
	php.Env = append(os.Environ(), traced.Env(command.Env)...)
	output := mcptest.Must(php.CombinedOutput())
	traced.Close()
	mcptest.Equal(t, "the output", string(output), "")
	mcptest.Contains(t, strings.Join(traced.Warnings(), ""), tracer.NotAttached)
}

// servePHP runs php -S as `mcploupe trace` does. The tracer sees no wire, so its capture is all from the adapter.
func servePHP(t *testing.T, args ...string) (transport.HTTP, *capture.Store) {
	t.Helper()
	address := mcptest.FreeAddress(t)
	command := phpCommand(t, append([]string{"-S", address}, args...))
	store := mcptest.NewCapture(t)
	traced := mcptest.Must(tracer.Start(new(dispatch.Table), store))
	t.Cleanup(traced.Close)
	mcptest.Background(t, process.Spec(traced.Command(command)))
	mcptest.Eventually(t, "php -S to listen", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return transport.HTTP{URL: "http://" + address + "/server.php"}, store
}

// callPHP calls a tool over HTTP, and waits until the capture has its answer.
func callPHP(t *testing.T, server transport.HTTP, store *capture.Store, revision schema.Revision, params, want string) {
	t.Helper()
	connected := mcptest.Must(client.New(schema.Implementation{Name: "test", Version: "1"}, server, client.WithRevision(revision)))
	defer connected.Close()
	if err := connected.Connect(t.Context()); err != nil {
		t.Fatal(err)
	}
	onProgress := client.OnProgress(func(schema.Progress) {})
	result := mcptest.Must(connected.Send(t.Context(), schema.MethodCallTool, []byte(params), onProgress))
	mcptest.Contains(t, string(result), want)
	awaitPHPRecord(t, store, capture.KindMessage, func(record capture.Record) bool {
		return record.Dir == capture.ToClient && strings.Contains(string(record.Raw), want)
	})
}

func awaitPHPRecord(t *testing.T, store *capture.Store, kind capture.Kind, matches func(capture.Record) bool) {
	t.Helper()
	mcptest.Eventually(t, "a record of kind "+string(kind), func() bool {
		return slices.ContainsFunc(mcptest.Records(t, store, kind), matches)
	})
}

func TestPHPOverHTTP(t *testing.T) {
	for name, args := range map[string][]string{
		"no router":        {"-t", phpTestdata("")},
		"one line":         {"-d", "opcache.enable=0", phpTestdata("router.php")},
		"preloaded router": {phpTestdata("server.php")},
	} {
		t.Run(name, func(t *testing.T) {
			server, store := servePHP(t, args...)
			callPHP(t, server, store, schema.Revision20251125, `{"name":"echo","arguments":{"message":"hi"}}`, `"hi, signed"`)
			callPHP(t, server, store, schema.Revision20251125, `{"name":"progress"}`, `"done"`)
			awaitPHPRecord(t, store, capture.KindListener, func(record capture.Record) bool {
				return record.Listener == "sign" && record.Outcome == capture.OutcomeChanged && record.Session != ""
			})
		})
	}
}

func TestPHPKeepsTheUsersPreloadFile(t *testing.T) {
	folder := t.TempDir()
	preload := mcptest.WriteFile(t, filepath.Join(folder, "mine.php"), `<?php function preloadedByTheUser() { return "kept"; }`)
	mcptest.WriteFile(t, filepath.Join(folder, "mine.ini"), `opcache.preload = "`+preload+`"`)
	t.Setenv("PHP_INI_SCAN_DIR", string(os.PathListSeparator)+folder)
	server, _ := servePHP(t, mcptest.WriteFile(t, filepath.Join(folder, "router.php"), `<?php echo preloadedByTheUser();`))
	response := mcptest.Must(http.Get(server.URL))
	defer func() { _ = response.Body.Close() }()
	mcptest.Equal(t, "the page", string(mcptest.Must(io.ReadAll(response.Body))), "kept")
}

func TestPHPStatelessRevision(t *testing.T) {
	server, store := servePHP(t, "-t", phpTestdata(""))
	callPHP(t, server, store, schema.Revision20260728, `{"name":"echo","arguments":{"message":"hi"}}`, `"hi"`)
	callPHP(t, server, store, schema.Revision20260728, `{"name":"progress"}`, `"done"`)
	awaitPHPRecord(t, store, capture.KindAdapter, func(record capture.Record) bool {
		return strings.Contains(string(record.Raw), `"reconnect":"2025-11-25"`)
	})
	awaitPHPRecord(t, store, capture.KindHandler, func(record capture.Record) bool {
		return strings.HasPrefix(record.Source, phpTestdata("server.php"))
	})
}
