package problem

import (
	"net/http"
	"testing"

	"mcploupe/app/target"
	"mcploupe/core/client"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestReportHasTheEvidenceWithSecretsMasked(t *testing.T) {
	store := mcptest.Conversation(t, `>{"id":1,"method":"ping"}`, `<{"id":1,"result":{"key":"sesame-open"}}`)
	failure := &client.Error{Summary: "The server exited"}
	failure.Stderr = []string{"KeyError: 'API_URL'"}
	failure.Records = []int64{1, 2}
	problem := From(failure, target.Target{Command: "server"}, secret.NewSet([]string{"sesame-open"}), store)
	mcptest.Equal(t, "sentence", problem.Sentence(), "The server exited. KeyError: 'API_URL'")
	mcptest.Equal(t, "needs settings", problem.NeedsSettings, true)
	mcptest.Equal(t, "exchange", problem.Exchange, 1)
	mcptest.Contains(t, problem.Report(), "Last lines of stderr:", "Request:", "Response:", `"key": "[masked]"`, "What to try:")
}

func TestOnlyARedirectToAWebURLIsOffered(t *testing.T) {
	for location, want := range map[string]string{
		"/v2/mcp":              "https://example.com/v2/mcp",
		"file:///notes":        "",
		"/?key=" + secret.Mask: "",
		"":                     "",
	} {
		failure := new(client.Error)
		failure.HTTPStatus = http.StatusFound
		failure.HTTPHeader = http.Header{"Location": {location}}
		mcptest.Equal(t, "the redirect to "+location, redirectURL(failure, "https://example.com/mcp"), want)
	}
}
