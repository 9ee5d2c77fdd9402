package app

import "mcploupe/internal/base/secret"

// private is what the keyring has of a saved server.
type private struct {
	Target    string            `json:"target,omitzero"`
	Answers   map[string]string `json:"answers,omitempty"`
	Arguments map[string]string `json:"arguments,omitempty"`
}

func (s *Server) vaultKey() string { return "server " + s.folder.ID }

// withoutSecrets empties the arguments that are named like credentials, and masks known ones in the rest.
func withoutSecrets(arguments string, known secret.Set) (public string, found []string) {
	var masker secret.Masker
	emptied := masker.JSON([]byte(arguments), secret.ToolArguments)
	return known.Text(string(emptied)), masker.Found
}
