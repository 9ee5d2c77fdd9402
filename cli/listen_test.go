package cli

import (
	"context"
	"slices"
	"strings"
	"testing"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

// interrupter presses Ctrl+C at the first output.
type interrupter struct{ interrupt func() }

func (i interrupter) Write(text []byte) (int, error) {
	i.interrupt()
	return len(text), nil
}

func TestSkillsAndEventsAreListedAndListenedTo(t *testing.T) {
	url := mcptest.SkillsAndEventsHTTP(t).URL
	command := func(args ...string) outcome { return execute(t.Context(), append(args, url)...) }

	command("list", "skills", "--jq", ".skills[].frontmatter.name").want(t, 0, "refunds\nwindows\n")
	mcptest.Contains(t, command("list", "events", "--format", "csv").stdout, "name,", "troubled,")
	mcptest.Contains(t, command("list", "events").stdout, "Counts up", "(webhook: needs a public address)")

	for _, delivery := range []string{"push", "poll"} {
		got := command("listen", "tick", "--arg", "step=2", "--count", "2", "--json", "--delivery", delivery)
		var data []string
		for line := range strings.Lines(got.stdout) {
			data = append(data, string(rawjson.Get([]byte(line), "data")))
		}
		if got.status != 0 || !slices.Equal(data, []string{`{"n":2}`, `{"n":4}`}) {
			t.Errorf("by %s: %+v", delivery, got)
		}
	}

	ended := command("listen", "troubled")
	mcptest.Equal(t, "status", ended.status, 6)
	mcptest.Contains(t, ended.stderr, "Events were missed", "access was revoked")
	mcptest.Contains(t, command("listen", "webhook.only").stderr, "needs a public address")
	mcptest.Contains(t, command("listen", "nothing").stderr, `no event named "nothing"`)
	command("listen", "tick", "--count", "0").want(t, 2, "")

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var stderr strings.Builder
	status := run(ctx, []string{"listen", "tick", "--json", url}, strings.NewReader(""), interrupter{interrupt}, &stderr, nil)
	mcptest.Equal(t, "status after Ctrl+C", status, 0)
	mcptest.Equal(t, "stderr after Ctrl+C", stderr.String(), "")
}

func TestAnExtensionThatIsNotOfferedIsNotListed(t *testing.T) {
	got := execute(t.Context(), "list", "skills", "--demo")
	got.want(t, 6, "")
	mcptest.Contains(t, got.stderr, "The server does not offer skills")
}

func TestMalformedSkillsAndEventsAreMarkedAndHideNoOthers(t *testing.T) {
	behaviour := mcptest.Behaviour{Replies: map[string]string{
		"initialize": `"result":{"protocolVersion":"2025-11-25","serverInfo":{"name":"s","version":"1"},` +
			`"capabilities":{"extensions":{"io.modelcontextprotocol/skills":{},"io.modelcontextprotocol/events":{}}}}`,
		"skills/list": `"result":{"skills":[{"uri":"skill://a/SKILL.md"},` +
			`{"uri":"skill://b/SKILL.md","frontmatter":{"name":"b","description":"Good"},"resources":"dynamic"}]}`,
		"events/list": `"result":{"events":[{"name":"a"},` +
			`{"name":"b","description":"Good","delivery":["poll"],"inputSchema":{},"payloadSchema":{}}]}`,
	}}
	for _, list := range []string{"skills", "events"} {
		got := against(t, behaviour, "list", list)
		mcptest.Contains(t, got.stdout, "Good")
		mcptest.Contains(t, got.stderr, "warning: entry 1")
		mcptest.Equal(t, "warnings", strings.Count(got.stderr, "warning"), 1)
	}
}
