package listing

import (
	"mcploupe/app/cost"
	"mcploupe/core/schema"
	"mcploupe/internal/core/skill"
)

// Extension returns the key of the extension that a kind belongs to, or "".
func (k Kind) Extension() string {
	switch k {
	case Skill:
		return schema.ExtensionSkills
	case Event:
		return schema.ExtensionEvents
	}
	return ""
}

// Skill returns the skill that the definition lists, as far as it can be read.
func (d Definition) Skill() skill.Skill {
	parsed, _ := skill.Parse(decode[schema.Skill](d.Raw)) // Fault has the error
	return parsed
}

func defineSkill(entry schema.Skill) Definition {
	parsed, _ := skill.Parse(entry) // the client has marked the entry
	definition := Definition{
		Kind:        Skill,
		Title:       parsed.Folder(),
		Description: parsed.Description,
		// A model does not see the list of files.
		Tokens: cost.Tokens(entry.Frontmatter),
	}
	if parsed.Dynamic {
		definition.Badges = []string{"dynamic"}
	}
	return definition
}

func defineEvent(event schema.EventType) Definition {
	return Definition{Kind: Event, Description: event.Description, Badges: event.Delivery, Schema: event.InputSchema}
}
