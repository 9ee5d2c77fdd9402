package cli

import (
	"cmp"
	"context"
	"fmt"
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
	}
	cmd := &cobra.Command{
		Use:       "list tools|resources|templates|prompts TARGET",
		Short:     "List a server's tools, resources, templates or prompts, from all pages",
		ValidArgs: []string{"tools", "resources", "templates", "prompts"},
	}
	addFormatFlags(console, cmd)
	return withConnection(console, cmd, 1, func(args []string) (action, error) {
		list, ok := lists[strings.ToLower(args[0])]
		if !ok {
			return nil, usage(cmd, fmt.Sprintf("cannot list %q: choose tools, resources, templates or prompts", args[0]))
		}
		return func(ctx context.Context, server *client.Client) error {
			fetched, err := listing.Fetch(ctx, server, list.kind)
			if err != nil {
				return err
			}
			err = printList(ctx, console, list.member, fetched.Entries, fetched.Fault)
			console.cacheHint(fetched.Cache)
			return err
		}, nil
	})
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
			console.println(plain, human.Line(cmp.Or(entry.Description, entry.Title), 100))
		}
	}
	return nil
}
