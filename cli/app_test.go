package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mcploupe/internal/core/appmeta"
	"mcploupe/internal/dev/mcptest"
)

func TestAppPrintsItsURLAndTheViewsProblems(t *testing.T) {
	server := mcptest.AppServer(t, mcptest.View{HTML: "<p>hello", MediaType: "text/html"})
	path := filepath.Join(t.TempDir(), "app.jsonl")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan outcome, 1)
	go func() {
		ended <- execute(ctx, "app", "show", "--arg", "city=Oslo", "--no-browser", "--capture", path, server.URL)
	}()
	var recorded string
	mcptest.Eventually(t, "the result and the problem", func() bool {
		content, _ := os.ReadFile(path)
		recorded = string(content)
		return strings.Contains(recorded, "view-media-type") && strings.Contains(recorded, "show ran")
	})
	interrupt()
	mcptest.Contains(t, (<-ended).stderr, "\nhttp://127.0.0.1:", `has the media type "text/html"`)
	mcptest.Contains(t, recorded, "Oslo", appmeta.Extension)
	mcptest.Contains(t, execute(t.Context(), "show", path).stdout, "app problem")

	refused := execute(t.Context(), "app", "hidden", "--no-browser", server.URL)
	refused.want(t, 2, "")
	mcptest.Contains(t, refused.stderr, `no tool "hidden" with a view`)
}
