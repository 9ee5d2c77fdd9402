package target

import (
	"fmt"
	"testing"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/human"
)

func TestAShownLineParsesBackWithItsBackslashes(t *testing.T) {
	t.Setenv("USERPROFILE", `C:\Users\me`)
	const shown = `'C:\Program Files\node.exe' C:\Users\me\server.js \\host\share`
	for _, line := range []string{`"C:\Program Files\node.exe" ~\server.js \\host\share`, shown} {
		server, err := Default().WithLine(line)
		if server.Line() != shown || err != nil {
			t.Errorf("%s: got %s, %v", line, server.Line(), err)
		}
		words, _ := human.SplitCommandLine(server.CommandLine(jsonrpc.Message{Method: "ping"}))
		const want = `[mcploupe-cli send ping -- C:\Program Files\node.exe C:\Users\me\server.js \\host\share]`
		if fmt.Sprint(words) != want {
			t.Errorf("the copied command has the words %v", words)
		}
	}
}
