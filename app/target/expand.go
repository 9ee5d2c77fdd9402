package target

import (
	"slices"
	"strings"
)

// replaceReferences replaces the references in every text, except those that the command fills in by itself.
func (t *Target) replaceReferences(replace func(written string) string) {
	own := t.ownReferences()
	isArgument := map[*string]bool{}
	for i := range t.Args {
		isArgument[&t.Args[i]] = true
	}
	for _, field := range t.fields() {
		if field.text == &t.Profile.Meta {
			continue // it may come from a capture, which must not read the user's environment
		}
		*field.text = reference.ReplaceAllStringFunc(*field.text, func(written string) string {
			if isArgument[field.text] && own[written] {
				return written
			}
			return replace(written)
		})
	}
}

// ownReferences returns ${NAME} for each variable that the target sets for its command. In an argument
// such a reference is meant for the command, and keeps a credential off the command line.
func (t Target) ownReferences() map[string]bool {
	isMCPRemote := func(word string) bool { return strings.Contains(word, "mcp-remote") }
	fillsReferences := isMCPRemote(t.Command) || slices.ContainsFunc(t.Args, isMCPRemote)
	own := map[string]bool{}
	for _, pair := range t.Env {
		name, value, _ := strings.Cut(pair, "=")
		// KEY=${KEY} only passes on the user's value, so an argument means that value too.
		passesOn := slices.ContainsFunc(referredTo(value), func(variable string) bool { return bareName(variable) == name })
		own["${"+name+"}"] = fillsReferences || !passesOn
	}
	return own
}
