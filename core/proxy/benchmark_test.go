package proxy

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/server/demo"
	"mcploupe/core/transport"
	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/core/process"
	"mcploupe/internal/core/wire"
	"mcploupe/internal/dev/mcptest"
)

// play makes the test binary a fast server, or a relay or a tap before the command in its arguments.
func play(role string) int {
	if role == "server" {
		local := demo.New()
		local.ServeStdio(context.Background(), os.Stdin, os.Stdout)
		return 0
	}
	server := transport.Stdio{Command: os.Args[3], Args: os.Args[4:], Env: []string{roleVariable + "=" + os.Args[2]}}
	if role == "relay" {
		child := mcptest.Must(process.Start(context.Background(), process.Spec(server)))
		go func() {
			_, _ = io.Copy(child.Stdin, os.Stdin)
			_ = child.Stdin.Close()
		}()
		_, _ = io.Copy(os.Stdout, child.Stdout)
		return 0
	}
	store := mcptest.Must(capture.Create(os.Args[1]))
	tap := New(Config{Capture: store, Listeners: new(dispatch.Table), MaxMessage: wire.DefaultMaxMessage, Stderr: io.Discard, CaptureFailed: func(err error) { panic(err) }})
	defer tap.Close()
	return mcptest.Must(tap.Relay(context.Background(), server, os.Stdin, os.Stdout, nil))
}

// caller starts a server behind a relay or a tap, and returns the function that makes one round trip.
func caller(b *testing.B, role, server string) func() {
	self := mcptest.Must(os.Executable())
	child := mcptest.Must(process.Start(b.Context(), process.Spec{Command: self, Args: []string{filepath.Join(b.TempDir(), "capture"), "server", server}, Env: []string{roleVariable + "=" + role}}))
	b.Cleanup(func() {
		_ = child.Stdin.Close()
		<-child.Exited()
	})
	replies := bufio.NewReader(child.Stdout)
	call := func(request string) {
		mcptest.Must(io.WriteString(child.Stdin, request+"\n"))
		for !strings.Contains(mcptest.Must(replies.ReadString('\n')), `"result"`) {
			continue
		}
	}
	call(rpc(`"id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"b","version":"1"}}`))
	return func() {
		call(rpc(`"id":1,"method":"tools/call","params":{"name":"echo","arguments":{"message":"hello"}}`))
	}
}

// BenchmarkRoundTrip has a tap and a relay that only copies bytes take turns, so that
// both meet the same load. A turn is long enough to hold the tap's own recording.
func BenchmarkRoundTrip(b *testing.B) {
	for name, server := range map[string]func() string{
		"go":         func() string { return mcptest.Must(os.Executable()) },
		"everything": func() string { return mcptest.NPM(b, "mcp-server-everything").Command },
	} {
		b.Run(name, func(b *testing.B) {
			const trips = 1000
			calls := []func(){caller(b, "relay", server()), caller(b, "tap", server())}
			var spent [2]time.Duration
			for b.Loop() {
				for i, call := range calls {
					began := time.Now()
					for range trips {
						call()
					}
					spent[i] += time.Since(began)
					time.Sleep(2 * recordDelay) // the last records must not slow the other's turn
				}
			}
			b.ReportMetric(float64(spent[0])/float64(b.N*trips), "relay-ns/trip")
			b.ReportMetric(float64(spent[1])/float64(b.N*trips), "tap-ns/trip")
			b.ReportMetric(float64(spent[1])/float64(spent[0]), "tap/relay")
		})
	}
}

// BenchmarkRecording is the work that a tap does afterwards for one round trip.
func BenchmarkRecording(b *testing.B) {
	tap := New(Config{Capture: mcptest.NewCapture(b), Listeners: new(dispatch.Table), MaxMessage: wire.DefaultMaxMessage})
	defer tap.Close()
	c := tap.newConversation()
	c.recordedState = newSessionState()
	c.recordedState.initialize = []byte(`{}`)
	request := wire.Packet{Raw: []byte(rpc(`"id":1,"method":"tools/call","params":{"name":"echo","arguments":{"message":"hello"}}`)), EOL: "\n"}
	reply := wire.Packet{Raw: []byte(rpc(`"id":1,"result":{"content":[{"type":"text","text":"Echo: hello"}]}`)), EOL: "\n"}
	b.ReportAllocs()
	for trip := 1; b.Loop(); trip++ {
		c.observeLater(capture.ToServer, request)
		c.observeLater(capture.ToClient, reply)
		if trip%200 == 0 {
			tap.recorder.flush()
		}
	}
}
