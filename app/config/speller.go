package config

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/app/target"
)

// speller writes references in one client's syntax.
type speller struct {
	client string
	// inputs are those that VS Code is to ask for.
	inputs []promptInput
}

type promptInput struct {
	Type        string `json:"type"`
	ID          string `json:"id"`
	Description string `json:"description"`
	Default     string `json:"default,omitzero"`
	Password    bool   `json:"password,omitzero"`
}

func (s *speller) reference(variable target.Variable, text string) string {
	name := variable.EnvName()
	_, fallback, hasFallback := strings.Cut(strings.TrimSuffix(text, "}"), ":-")
	id, isInput := strings.CutPrefix(variable.Name, "input:")
	switch {
	case hasFallback && s.client == claudeCode:
		return "${" + name + ":-" + fallback + "}"
	case hasFallback && fallback != "":
		return fallback
	case s.client == vsCode && (isInput || variable.Secret && !strings.HasPrefix(id, "env:")):
		input := promptInput{"promptString", id, cmp.Or(variable.Description, id), variable.Default, variable.Secret}
		if !slices.Contains(s.inputs, input) {
			s.inputs = append(s.inputs, input)
		}
		return "${input:" + id + "}"
	case slices.Contains([]string{cursor, vsCode, windsurf, cline}, s.client):
		return "${env:" + name + "}"
	}
	return "${" + name + "}"
}
