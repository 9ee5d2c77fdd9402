package client_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

// explained is everything that an error tells the user.
func explained(failure *client.Error) string { return failure.Error() + " " + failure.Hint }

// patience ends a call that should have failed at once, as a timeout.
var patience = client.WithRequestTimeout(20 * time.Second)

func TestAnUnusableReplyEndsItsCall(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}), patience)
	cancel, bystander := s.hang()
	for says, lines := range map[string][]string{
		"contains NaN":               {`{"jsonrpc":"2.0","id":$ID,"result":{"x":NaN}}`},
		"contains -Infinity":         {`{"result":{"id":1,"x":[-Infinity]},"jsonrpc":"2.0","id":$ID}`},
		"id is the string":           {`{"jsonrpc":"2.0","id":"$ID","result":{}}`},
		`"starting..." before it`:    {"starting..." + done},
		`"ok" after it`:              {done + "ok"},
		"with a JSON library":        {`{"jsonrpc":"2.0","id":$ID,"result":{"x":1,}}`},
		"whole on one line":          {"log {", "{", ` "jsonrpc": "2.0",`, ` "id": $ID,`, ` "result": {}`, "}"},
		"not end on the line where ": {"{", ` "result": {`, `  "id": 1`, ` },`, ` "jsonrpc": "2.0",`, ` "id": $ID`, "}"},
	} {
		failure := s.fails(client.ErrInvalidArgument, "write", string(mcptest.WriteLines(lines...)))
		mcptest.Contains(t, explained(failure), says)
		mcptest.Equal(t, "records", len(failure.Records), 2)
	}
	cancel()
	wantKind(t, <-bystander, client.ErrCancelled)
}

func TestAnUnusableReplyOverHTTP(t *testing.T) {
	const nan = `{"jsonrpc":"2.0","id":$ID,"result":{"x":NaN}}`
	for _, respond := range []mcptest.Intercept{streams("data: " + nan + "\n\n"), answersJSON(nan)} {
		s := connect(t, mcptest.HTTP(t, mcptest.Behaviour{}, respond), patience)
		mcptest.Contains(t, s.fails(client.ErrInvalidArgument, "echo", `{}`).Detail, "contains NaN")
	}
}

func TestALoggedCopyOfAMessageFailsNothing(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}))
	lines := mcptest.WriteLines(`got {"jsonrpc":"2.0","id":$ID,"method":"tools/call"}`, "sending "+done, done)
	mcptest.Equal(t, "text", s.text("write", string(lines)), "done")
}

// script is a stdio server that runs a shell script, and then waits for the end of its input.
func script(t *testing.T, text string) transport.Stdio {
	return transport.Stdio{Command: mcptest.Need(t, "sh"), Args: []string{"-c", text + "\ncat >/dev/null"}}
}

const initialized = `{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-11-25","capabilities":{},"serverInfo":{"name":"s","version":"1"}}}`

// onFirstRequest connects to a server that runs a script when the first request arrives.
func onFirstRequest(t *testing.T, text string, options ...client.Option) subject {
	server := script(t, "read line; echo '"+initialized+"'; read line; read line\n"+text)
	return connect(t, server, append(options, patience, client.WithRevision(schema.Revision20251125))...)
}

func TestContentLengthFramingIsNamed(t *testing.T) {
	server := script(t, `read line; printf 'Content-Length: 2\r\n\r\n{}'`)
	failure := wantKind(t, build(t, server, client.WithRetries(3)).Connect(t.Context()), client.ErrConnection)
	mcptest.Contains(t, explained(failure), "Content-Length", "one line")
	mcptest.Equal(t, "attempts", len(failure.Attempts), 1)
}

func TestAServerThatAlwaysAnswersWithIDZero(t *testing.T) {
	refusal := `{"jsonrpc":"2.0","id":0,"error":{"code":-32601,"message":"what?"}}`
	accepted := strings.Replace(initialized, `"id":1`, `"id":0`, 1)
	s := build(t, script(t, "read line; echo '"+refusal+"'; read line; echo '"+accepted+"'"))
	failure := wantKind(t, s.Connect(t.Context()), client.ErrConnection)
	mcptest.Equal(t, "malformed", errors.Is(failure, client.ErrInvalidArgument), true)
	mcptest.Contains(t, failure.Error(), "initialize", "id is 0")
	mcptest.Equal(t, "the probe was refused", strings.Contains(mcptest.Faults(t, s.store), "late"), false)
}

func TestAnErrorWithoutTheCallsIDIsReportedAndQuoted(t *testing.T) {
	s := connect(t, mcptest.Stdio(mcptest.Behaviour{}))
	for _, id := range []string{`"id":null,`, `"id":"",`, `"id":0,`, ``} {
		stray := `{"jsonrpc":"2.0",` + id + `"error":{"code":-32700,"message":"bad input"}}`
		warnings := make(chan string, 2)
		warn := client.OnWarning(func(text string) { warnings <- text })
		mcptest.Equal(t, "text", s.textWith("write", mcptest.WriteLines(stray, stray, done), warn), "done")
		mcptest.Equal(t, "warnings", len(warnings), 1)
		mcptest.Contains(t, <-warnings, "Error -32700: bad input")
	}
}

func (s subject) textWith(tool string, arguments []byte, option client.CallOption) string {
	return *mcptest.Must(s.CallTool(s.t.Context(), tool, arguments, option)).Content[0].Text
}

func TestATimeoutSaysWhatDidArrive(t *testing.T) {
	for says, text := range map[string]string{
		"Error -32700: bad input": `echo '{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"bad input"}}'`,
		"but no newline":          `printf '{"jsonrpc":"2.0","id":2,"result":{}}'`,
		"Password:":               `echo Password:`,
		`"id":99`:                 `echo '{"jsonrpc":"2.0","id":99,"result":{}}'`,
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			_, err := onFirstRequest(t, text).Send(t.Context(), "ping", nil, client.Timeout(time.Second))
			mcptest.Contains(t, wantKind(t, err, client.ErrTimeout).Detail, says)
		})
	}
}

func TestALineThatNeverEndsFailsAtTheLimit(t *testing.T) {
	for _, limit := range []int{1 << 10, client.DefaultMaxMessage} {
		mcptest.WithinBudget(t, 400<<20, func() {
			s := onFirstRequest(t, fmt.Sprintf("head -c %d /dev/zero", limit+2), client.WithMaxMessage(limit))
			_, err := s.Send(t.Context(), "ping", nil)
			mcptest.Contains(t, fmt.Sprint(err), "larger than the limit")
		})
	}
}

func TestAHugeBatchIsRefusedWithinBounds(t *testing.T) {
	batch := mcptest.WriteFile(t, t.TempDir()+"/batch", "["+strings.Repeat("{},", 3_000_000)+"{}]\n")
	s := onFirstRequest(t, "cat '"+batch+"'")
	mcptest.WithinBudget(t, 150<<20, func() {
		_, err := s.Send(t.Context(), "ping", nil)
		mcptest.Contains(t, fmt.Sprint(err), "limit of 10000 messages")
	})
}

func TestCapabilitiesThatAreEmptyArrays(t *testing.T) {
	for capabilities, hasTools := range map[string]bool{`{"tools":[ ],"logging":[],"experimental":[]}`: true, `[]`: false} {
		server := script(t, "read line; echo '"+strings.Replace(initialized, "{}", capabilities, 1)+"'")
		offered := connect(t, server, client.WithRevision(schema.Revision20251125)).Server()
		mcptest.Equal(t, "tools", offered.Capabilities.Tools != nil, hasTools)
		mcptest.Contains(t, string(offered.Raw), capabilities)
	}
}

func TestALongStackTraceKeepsItsReason(t *testing.T) {
	trace := "panic: no ledger\n\ngoroutine 1 [running]:\n" + strings.Repeat("main.wrap()\n\t/src/main.go:9 +0x1\n", 40)
	for stderr, first := range map[string]string{
		"starting\n" + trace: "panic: no ledger",
		"ERROR db: retrying\n" + strings.Repeat("served\n", 40): "served",
		"panic: long ago\n" + strings.Repeat("\tframe\n", 2000): "\tframe",
	} {
		server := mcptest.Stdio(mcptest.Behaviour{Stderr: stderr, ExitStatus: new(2)})
		failure := wantKind(t, build(t, server).Connect(t.Context()), client.ErrConnection)
		mcptest.Equal(t, "the first line", failure.Stderr[0], first)
		mcptest.Equal(t, "short", len(failure.Stderr) <= 31, true)
	}
}
