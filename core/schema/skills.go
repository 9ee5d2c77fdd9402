package schema

import "encoding/json"

// ExtensionSkills is the key under which a server offers skills (SEP-2640).
const ExtensionSkills = "io.modelcontextprotocol/skills"

// Methods of the Skills extension.
const (
	MethodListSkills    = "skills/list"
	MethodGetSkill      = "skills/get"
	MethodReadDirectory = "resources/directory/read"
)

// Skill is an entry of skills/list.
type Skill struct {
	// URI is that of the skill's SKILL.md.
	URI         string          `json:"uri"`
	Frontmatter json.RawMessage `json:"frontmatter"`
	// Resources is an array of files with their digests and sizes, or "dynamic".
	Resources json.RawMessage `json:"resources"`
}
