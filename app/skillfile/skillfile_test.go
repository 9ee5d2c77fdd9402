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
		shown := display(skill.Skill{}, file, content, secret.NewSet(nil))
		mcptest.Contains(t, shown.Verdict.Text, want)
		mcptest.Equal(t, "source", string(shown.Source.Text), string(content))
		mcptest.Equal(t, file.URI+" is rendered", shown.Rendered != nil, file.URI == "a.md")
	}
}

func TestTheFrontMatterMustMatchTheEntry(t *testing.T) {
	content := []byte("---\nname: a\n---\n")
	file := skill.File{URI: "a/SKILL.md", Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(content)), Size: int64(len(content))}
	listed := skill.Skill{URI: file.URI, Frontmatter: []byte(`{"name":"a"}`)}
	mcptest.Equal(t, "the same is good", verify(listed, file, content).Good, true)

	listed.Frontmatter = []byte(`{"name":"b"}`)
	verdict := verify(listed, file, content)
	mcptest.Equal(t, "another is bad", verdict.Bad, true)
	mcptest.Contains(t, verdict.Text, `differ in "name"`)
}
