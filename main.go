// Command mcploupe is a desktop inspector for Model Context Protocol servers.
package main

import (
	"context"
	"os"

	"mcploupe/cli"
	"mcploupe/views"
	"mcploupe/views/fyneenv"
)

func main() {
	fyneenv.Restore()
	os.Exit(cli.Main(func(ctx context.Context, launch cli.Launch) error {
		return views.Run(ctx, launch.Target, launch.Capture)
	}))
}
