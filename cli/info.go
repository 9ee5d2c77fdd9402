package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcploupe/app/listing"
	"mcploupe/core/client"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

func infoCommand(console *console) *cobra.Command {
	cmd := &cobra.Command{Use: "info TARGET", Short: "Show a server's name, version, protocol version and capabilities"}
	return withConnection(console, cmd, 0, func([]string) (action, error) {
		return func(_ context.Context, connected *client.Client) error {
			printInfo(console, connected.Server())
			return nil
		}, nil
	})
}

func printInfo(console *console, server client.Server) {
	if console.json {
		// The keys are the same in every protocol version. Whatever else the server sent follows.
		said := rawjson.Members(server.Raw)
		if !said.Has("serverInfo") {
			said = said.With("serverInfo", rawjson.Get(server.Raw, "_meta", schema.MetaServerInfo))
		}
		info := rawjson.Object{{Name: "protocolVersion", Value: rawjson.Quote(string(server.Revision))}}
		console.printRaw(append(info, said.With("protocolVersion", nil)...).Raw())
		return
	}
	console.println(bold, strings.TrimSpace(server.Info.Name+" "+server.Info.Version))
	console.print(dim, "protocol      ")
	console.println(plain, string(server.Revision))
	console.print(dim, "capabilities  ")
	console.println(plain, strings.Join(listing.Capabilities(server), "\n              "))
	if server.Instructions != "" {
		console.println(plain, "\n"+server.Instructions)
	}
}
