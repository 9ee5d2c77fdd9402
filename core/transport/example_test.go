package transport_test

import (
	"fmt"

	"mcploupe/core/transport"
)

// Pass a Stdio or an HTTP to client.New. Printing one masks its credentials.
func Example() {
	for _, server := range []transport.Transport{
		transport.Stdio{Command: "my-server", Args: []string{"--api-key=hunter2"}},
		transport.HTTP{URL: "https://example.com/mcp?token=hunter2"},
		transport.HTTP{URL: "example.com/mcp"},
	} {
		if err := server.Validate(); err != nil {
			fmt.Println("invalid:", err)
			continue
		}
		fmt.Println(server)
	}
	// Output:
	// my-server '--api-key=[masked]'
	// https://example.com/mcp?token=[masked]
	// invalid: "example.com/mcp" is not an http or https URL
}
