package config

import (
	"cmp"
	"slices"
	"strings"

	"mcploupe/app/target"
)

// referenceWriter writes variable references in one client's syntax.
type referenceWriter struct {
	client string
	// inputs collects the values that VS Code must prompt for.
	inputs []promptInput
}

type promptInput struct {
	Type        string `json:"type"`
	ID          string `json:"id"`
	Description string `json:"description"`
	Default     string `json:"default,omitzero"`
	Password    bool   `json:"password,omitzero"`
}

func (w *referenceWriter) reference(variable target.Variable, text string) string {
	name := variable.EnvName()
	_, fallback, hasFallback := strings.Cut(strings.TrimSuffix(text, "}"), ":-")
	id, isInput := strings.CutPrefix(variable.Name, "input:")
	switch {
	case hasFallback && w.client == claudeCode:
		return "${" + name + ":-" + fallback + "}"
	case hasFallback && fallback != "":
		return fallback
	case w.client == vsCode && (isInput || variable.Secret && !strings.HasPrefix(id, "env:")):
		input := promptInput{"promptString", id, cmp.Or(variable.Description, id), variable.Default, variable.Secret}
		if !slices.Contains(w.inputs, input) {
			w.inputs = append(w.inputs, input)
		}
		return "${input:" + id + "}"
	case slices.Contains([]string{cursor, vsCode, windsurf, devinDesktop, cline}, w.client):
		return "${env:" + name + "}"
	}
	return "${" + name + "}"
}
