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

func TestClosingResumesAnOutsideClientsMessage(t *testing.T) {
	f := newFixture(t)
	f.ShowLocal()
	local, _ := f.Local()
	local.ToggleHTTP()
	outsider := mcptest.Must(client.New(about.Client(), transport.HTTP{URL: local.URL()}))
	defer outsider.Close()
	mcptest.Equal(t, "error", outsider.Connect(t.Context()), nil)
	lists := f.Current.Client.Catalogs
	f.ui.Until(t, "the lists", func() bool { return lists.Tools.Loaded && lists.Resources.Loaded && lists.Prompts.Loaded })
	stop := rule.Spec{Name: "stop", On: capture.EventRequest, When: `.params.name == "echo"`, Break: true}
	mcptest.Equal(t, "error", local.Debugger().Save("", &stop), nil)

	answer := make(chan string)
	go func() {
		result, err := outsider.Send(t.Context(), schema.MethodCallTool, []byte(`{"name":"echo","arguments":{"message":"freed"}}`))
		answer <- fmt.Sprint(string(result), err)
	}()
	f.ui.Until(t, "the pause", func() bool { return len(local.Debugger().Paused) == 1 })
	mcptest.Equal(t, "another call meanwhile", text(f.run(f.Current.Client.Catalogs.Tools.Find("add"), `{"a":1,"b":2}`)), "3")
	f.Close()
	mcptest.Contains(t, <-answer, `"text":"freed"`)
}
