// Command mcploupe-cli has the commands of MCP Loupe without its window.
package main

import (
	"os"

	"mcploupe/cli"
)

func main() { os.Exit(cli.Main(nil)) }
