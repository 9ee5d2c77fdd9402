package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/listing"
	"mcploupe/core/client"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

func listCommand(console *console) *cobra.Command {
	lists := map[string]struct {
		kind   listing.Kind
		member string
	}{
		"tools": {listing.Tool, "tools"}, "resources": {listing.Resource, "resources"},
		"templates": {listing.Template, "resourceTemplates"}, "prompts": {listing.Prompt, "prompts"},
		"skills": {listing.Skill, "skills"}, "events": {listing.Event, "events"},
	}
	cmd := &cobra.Command{
		Use:       "list tools|resources|templates|prompts|skills|events TARGET",
		Short:     "List a server's tools, resources, templates, prompts, skills or events, from all pages",
		ValidArgs: []string{"tools", "resources", "templates", "prompts", "skills", "events"},
	}
	addFormatFlags(console, cmd)
	return withConnection(console, cmd, 1, func(args []string) (action, error) {
		list, ok := lists[strings.ToLower(args[0])]
		if !ok {
			const choices = "tools, resources, templates, prompts, skills or events"
			return nil, usage(cmd, fmt.Sprintf("cannot list %q: choose %s", args[0], choices))
		}
		return func(ctx context.Context, server *client.Client) error {
			fetched, err := fetchList(ctx, server, list.kind)
			if err != nil {
				return err
			}
			err = printList(ctx, console, list.member, fetched.Entries, fetched.Fault)
			console.cacheHint(fetched.Cache)
			return err
		}, nil
	})
}

// fetchList does not ask for the list of an extension that the server has not declared, as the extensions require.
func fetchList(ctx context.Context, server *client.Client, kind listing.Kind) (listing.Listing, error) {
	about := server.Server()
	if extension := kind.Extension(); extension != "" && !about.HasExtension(extension) {
		return listing.Listing{}, &client.Error{
			Kind:    client.ErrRequest,
			Summary: fmt.Sprintf("The server does not offer %ss", kind),
			Detail:  fmt.Sprintf("It does not declare the extension %s in protocol version %s.", extension, about.Revision),
			Hint:    "The extension is for protocol version 2026-07-28. See what the server declares with `mcploupe info`.",
		}
	}
	return listing.Fetch(ctx, server, kind)
}

// describeEntry returns the text after an entry's name.
func describeEntry(entry listing.Definition) string {
	text := human.Line(cmp.Or(entry.Description, entry.Title), 100)
	if entry.Kind != listing.Event {
		return text
	}
	delivery := human.Line(strings.Join(entry.Badges, ", "), 60)
	if slices.Equal(entry.Badges, []string{"webhook"}) {
		delivery += ": needs a public address"
	}
	return strings.TrimSpace(text + " (" + delivery + ")")
}

func printList(ctx context.Context, console *console, member string, entries []listing.Definition, fault string) error {
	const widestName = 48
	var raws []rawjson.Value
	width := 0
	for i, entry := range entries {
		if entry.Fault != "" {
			console.warn(fmt.Sprintf("entry %d (%s): %s", i+1, human.Line(entry.Key, 120), entry.Fault))
		}
		if !entry.Dropped {
			raws = append(raws, entry.Raw)
			width = max(width, min(len(entry.Key), widestName))
		}
	}
	if fault != "" {
		console.warn(fault)
	}
	result := rawjson.Object{{Name: member, Value: rawjson.Array(raws)}}
	if console.format.given() {
		return console.printFormatted(ctx, result.Raw())
	}
	if console.json {
		console.printRaw(result.Raw())
		return nil
	}
	for _, entry := range entries {
		if !entry.Dropped {
			console.print(bold, fmt.Sprintf("%-*s  ", width, human.Line(cmp.Or(entry.Key, "(no name)"), 4<<10)))
			console.println(plain, describeEntry(entry))
		}
	}
	return nil
}
