package app

import (
	"regexp"
	"strings"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
)

// private is what the keyring has of a saved server.
type private struct {
	Target    string            `json:"target,omitzero"`
	Answers   map[string]string `json:"answers,omitempty"`
	Arguments map[string]string `json:"arguments,omitempty"`
}

func (s *Server) vaultKey() string { return "server " + s.folder.ID }

// namedText finds a member with a string for its value, in JSON that may be half written.
var namedText = regexp.MustCompile(`("[\w .-]+")(\s*:\s*)("(?:[^"\\]|\\.)*(?:"|$))`)

// withoutSecrets empties the arguments that are named like credentials, and masks known ones in the rest.
func withoutSecrets(arguments string, known secret.Set) (public string, found []string) {
	public = namedText.ReplaceAllStringFunc(arguments, func(member string) string {
		parts := namedText.FindStringSubmatch(member)
		// A tool's "key" is mostly that of a map or a ticket.
		if name := rawjson.Text([]byte(parts[1])); !secret.IsName(name) || strings.EqualFold(name, "key") {
			return member
		}
		found = append(found, rawjson.Text([]byte(parts[3])))
		return parts[1] + parts[2] + `""`
	})
	return known.Text(public), found
}
