package rule

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/internal/core/dispatch"
	"mcploupe/internal/dev/mcptest"
)

func fileWith(members string) []byte {
	return []byte(`{"listeners":[{"name":"l","on":"request",` + members + `}]}`)
}

// outcomes sends some requests, and returns what the first listener did to each.
func outcomes(table *dispatch.Table, requests int) string {
	var words []string
	for range requests {
		_, trace := through(table)
		words = append(words, string(trace[0].Outcome))
	}
	return strings.Join(words, " ")
}

func TestAfterAndTimes(t *testing.T) {
	for members, want := range map[string]string{
		`"after":1,"times":2,"fail":{}`:      "skipped failed failed skipped",
		`"after":2,"fail":{}`:                "skipped skipped failed failed",
		`"times":1,"respond":"{}"`:           "answered skipped skipped skipped",
		`"times":0,"fail":{}`:                "skipped skipped skipped skipped",
		`"when":"false","after":1,"fail":{}`: "skipped skipped skipped skipped",
	} {
		mcptest.Equal(t, members, outcomes(tableOf(mcptest.Must(Parse("f", fileWith(members)))), 4), want)
	}
}

func TestACountRestartsOnlyWhenItsListenerChanges(t *testing.T) {
	file := File{Path: filepath.Join(t.TempDir(), "l.json"), Table: new(dispatch.Table)}
	for _, step := range []struct{ members, want string }{
		{`"times":1,"fail":{}`, "failed skipped"},
		{`"times":1,"fail":{}},{"name":"other","on":"error"`, "skipped skipped"},
		{`"times":1,"fail":{"code":1}`, "failed skipped"},
	} {
		mcptest.Equal(t, "writing", os.WriteFile(file.Path, fileWith(step.members), 0o600), nil)
		mcptest.Must(file.Load())
		mcptest.Equal(t, step.members, outcomes(file.Table, 2), step.want)
	}
}

func TestABreakpointPausesOnlyWhereItsListenerActs(t *testing.T) {
	for members, want := range map[string]string{
		`"when":".id == 1"`:      "held held held",
		`"when":".id == 2"`:      "skipped skipped skipped",
		`"when":".id + \"x\""`:   "failed failed failed",
		`"after":1,"times":1`:    "skipped held skipped",
		`"times":1,"break":true`: "held skipped skipped",
	} {
		table := tableOf(mcptest.Must(Parse("f", fileWith(members))))
		table.SetSwitches("l", dispatch.Switches{Breakpoint: true})
		pauses := 0
		table.Attach(func(context.Context, dispatch.Pause) dispatch.Decision {
			pauses++
			return dispatch.Decision{}
		})
		mcptest.Equal(t, members, outcomes(table, 3), want)
		mcptest.Equal(t, "the pauses with "+members, pauses, strings.Count(want, "held"))
	}
}
