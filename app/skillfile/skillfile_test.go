package skillfile

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"mcploupe/internal/base/secret"
	"mcploupe/internal/core/skill"
	"mcploupe/internal/dev/mcptest"
)

func TestAFileIsShownWithItsVerdict(t *testing.T) {
	content := []byte("# Title\n")
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(content))
	for want, file := range map[string]skill.File{
		"The digest and size match.": {URI: "a.md", Digest: digest, Size: 8},
		"The size does not match":    {URI: "a.md", Digest: digest, Size: 9},
		"The digest does not match":  {URI: "a.py", Digest: "sha256:0", Size: 8},
		"Not verified":               {URI: "a.py"},
	} {
		shown := display(file, content, secret.NewSet(nil))
		mcptest.Contains(t, shown.Verdict.Text, want)
		mcptest.Equal(t, "source", string(shown.Source.Text), string(content))
		mcptest.Equal(t, file.URI+" is rendered", shown.Rendered != nil, file.URI == "a.md")
	}
}
