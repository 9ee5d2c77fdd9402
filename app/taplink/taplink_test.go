package taplink

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

func TestMain(m *testing.M) { mcptest.Main(m) }

func TestWindowDecidesAndClosingItContinues(t *testing.T) {
	mcptest.NeedUnixSockets(t)
	home, table := t.TempDir(), new(dispatch.Table)
	table.Add(&dispatch.Listener{Name: "look", On: capture.EventNotification, Run: func(context.Context, *dispatch.Event) error { return nil }})
	host := mcptest.Must(Register(home, Info{Name: "mine"}, table))
	defer host.Close()
	tap := Running(home)[0]
	for _, path := range []string{tap.Socket, filepath.Dir(tap.Socket)} {
		if runtime.GOOS != "windows" { // there, the user's temporary folder is private
			mcptest.Equal(t, "what others may do with "+path, mcptest.Must(os.Stat(path)).Mode().Perm()&0o077, 0)
		}
	}

	link := mcptest.Must(Attach(tap))
	window, closeWindow := context.WithCancel(t.Context())
	defer closeWindow()
	go link.Serve(window, func(ctx context.Context, pause dispatch.Pause) dispatch.Decision {
		if pause.Method == "edit" {
			return dispatch.Decision{Message: []byte(`{"jsonrpc":"2.0","method":"edited"}`)}
		}
		closeWindow()
		<-ctx.Done()
		return dispatch.Decision{}
	})
	link.SetBreakpoint("look", true, "")
	mcptest.Eventually(t, "the breakpoint", func() bool { return table.Switches("look").Breakpoint })

	for sent, want := range slices.All([][2]string{{"edit", "edited"}, {"stuck", "stuck"}}) {
		flow := dispatch.Flow{Table: table, Record: func(capture.Record) int64 { return 1 }, Yield: func() {}}
		messages, _, _ := jsonrpc.Parse(jsonrpc.NewRequest("", want[0], nil))
		var got string
		flow.Notification(t.Context(), messages[0], func(message jsonrpc.Message) { got = message.Method })
		mcptest.Equal(t, fmt.Sprint("message ", sent), got, want[1])
	}
}

func TestWindowStepsToTheResponseAndResponds(t *testing.T) {
	mcptest.NeedUnixSockets(t)
	home := t.TempDir()
	table := new(dispatch.Table)
	for _, name := range []string{"first", "second"} {
		table.Add(&dispatch.Listener{Name: name, On: capture.EventRequest, Run: func(context.Context, *dispatch.Event) error { return nil }})
	}
	host := mcptest.Must(Register(home, Info{}, table))
	defer host.Close()
	link := mcptest.Must(Attach(Running(home)[0]))
	go link.Serve(t.Context(), func(_ context.Context, pause dispatch.Pause) dispatch.Decision {
		switch {
		case pause.Listener == "first" && pause.TakesToResponse:
			return dispatch.Decision{ToResponse: true}
		case pause.TakesResult:
			return dispatch.Decision{Result: []byte(`{"n":1}`)}
		}
		return dispatch.Decision{Message: []byte(strings.Replace(pause.Message, `"n":1`, `"n":2`, 1))}
	})
	link.SetBreakpoint("first", true, "")
	link.SetBreakpoint("second", true, "")
	mcptest.Eventually(t, "the breakpoints", func() bool { return table.Switches("second").Breakpoint })

	flow := dispatch.Flow{Table: table, Record: func(capture.Record) int64 { return 1 }, Yield: func() {}}
	messages, _, _ := jsonrpc.Parse(jsonrpc.NewRequest("1", "ping", nil))
	_, _, reply := flow.Relay(t.Context(), messages[0])
	mcptest.Equal(t, "the reply", string(reply), `{"jsonrpc":"2.0","id":1,"result":{"n":2}}`)
}

func TestKilledTapIsRemoved(t *testing.T) {
	mcptest.NeedUnixSockets(t)
	home := t.TempDir()
	host := mcptest.Must(Register(home, Info{}, new(dispatch.Table)))
	defer host.Close()
	_ = host.listener.Close()
	if _, err := Attach(Running(home)[0]); err == nil || len(Running(home)) > 0 {
		t.Errorf("attaching gave %v, and left %v", err, Running(home))
	}
}
