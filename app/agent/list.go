package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"mcploupe/app/listing"
	"mcploupe/core/server"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/shape"
)

// maxDescription is how much of a description an entry's line has.
const maxDescription = 200

func (s *session) list(ctx context.Context, call *server.Call) answer {
	if err := s.ensureStarted(ctx); err != nil {
		return s.explain(err)
	}
	plural := cmp.Or(call.Text("kind"), "tools")
	if plural == "info" {
		return success(s.identity(), string(rawjson.Compact(s.client.Server().Raw)))
	}
	kind := listing.Kind(strings.TrimSuffix(plural, "s"))
	if !kind.OfferedBy(s.client.Server()) {
		return success(fmt.Sprintf("No %s: the server does not declare that capability.", plural))
	}
	list, err := listing.Fetch(ctx, s.client, kind)
	if err != nil {
		return s.explain(err)
	}

	name := call.Text("name")
	var lines, notes []string
	for _, entry := range list.Entries {
		if name != "" && entry.Key != name {
			continue
		}
		if name != "" || wantsRaw(call) {
			lines = append(lines, string(rawjson.Compact(entry.Raw)))
		} else {
			lines = append(lines, s.entryLine(entry))
		}
		if entry.Fault != "" {
			notes = append(notes, fmt.Sprintf("Warning: %s: %s", entry.Key, entry.Fault))
		}
	}
	if list.Fault != "" {
		notes = append(notes, "Warning: "+list.Fault)
	}
	if name == "" {
		lines = slices.Insert(lines, 0, human.Count(len(lines), string(kind)))
	} else if len(lines) == 0 {
		return failure(fmt.Sprintf("The server lists no %s %q. If you have just added it, call restart.", kind, name))
	}
	return success(lines...).withNotes(notes...)
}

// entryLine is such as "search(query: string, limit?: integer) [read-only] - Finds notes."
func (s *session) entryLine(entry listing.Definition) string {
	line := entry.Key
	if entry.Kind == listing.Tool || entry.Kind == listing.Prompt {
		line += "(" + signature(shape.Parse(entry.Schema)) + ")"
	}
	if len(entry.Badges) > 0 {
		line += " [" + strings.Join(entry.Badges, ", ") + "]"
	}
	if description := cmp.Or(entry.Description, entry.Title); description != "" {
		line += " - " + human.Line(s.Secrets.Text(description), maxDescription)
	}
	return line
}

func signature(input *shape.Node) string {
	required := map[string]bool{}
	for _, name := range input.Get("required").Elements() {
		required[name.Text()] = true
	}
	properties := input.Get("properties")
	var arguments []string
	for _, name := range properties.Names() {
		argument := name
		if !required[name] {
			argument += "?"
		}
		if kind := properties.Get(name).Get("type").Text(); kind != "" {
			argument += ": " + kind
		}
		arguments = append(arguments, argument)
	}
	return strings.Join(arguments, ", ")
}
