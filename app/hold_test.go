package app

import (
	"fmt"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/core/client"
	"mcploupe/core/event/rule"
	"mcploupe/core/schema"
	"mcploupe/core/transport"
	"mcploupe/internal/core/about"
	"mcploupe/internal/dev/mcptest"
)

func TestClosingReleasesAnOutsideClientsMessage(t *testing.T) {
	f := newFixture(t)
	f.ShowLocal()
	local := f.Current.Local
	local.Endpoint = mcptest.Must(local.demo.Listen("0"))
	outsider := mcptest.Must(client.New(about.Client(), transport.HTTP{URL: local.Endpoint.URL}))
	defer outsider.Close()
	mcptest.Equal(t, "error", outsider.Connect(t.Context()), nil)
	f.ui.Until(t, "the lists", func() bool { return f.Current.Tools.loaded && f.Current.Resources.loaded && f.Current.Prompts.loaded })
	mcptest.Equal(t, "error", local.owner.Debugger.Save("", &rule.Spec{Name: "stop", On: capture.EventRequest, When: `.params.name == "echo"`, Break: true}), nil)

	answer := make(chan string)
	go func() {
		result, err := outsider.Send(t.Context(), schema.MethodCallTool, []byte(`{"name":"echo","arguments":{"message":"freed"}}`))
		answer <- fmt.Sprint(string(result), err)
	}()
	f.ui.Until(t, "the hold", func() bool { return len(local.owner.Debugger.Holds) == 1 })
	mcptest.Equal(t, "another call meanwhile", text(f.run(item(f.Current.Tools, "add"), `{"a":1,"b":2}`)), "3")
	f.Close()
	mcptest.Contains(t, <-answer, `"text":"freed"`)
}
