package check

import (
	"fmt"
	"strings"

	"mcploupe/internal/base/rawjson"
)

// maxBlocks is the most that the client accepts in a result.
const maxBlocks = 100_000

// checkPadding looks for base64 without padding in the blocks of a tool's result, a resource or a prompt.
func checkPadding(result rawjson.Object, at site) {
	for _, member := range []string{"content", "contents", "messages"} {
		blocks := result.Get(member)
		if count := rawjson.Measure(blocks).Children; count > maxBlocks {
			at.add(cannotCheck, fmt.Sprintf("The result has %d blocks, more than the limit of %d.", count, maxBlocks))
			return
		}
		for _, block := range rawjson.Elements(blocks) {
			if lacksPadding(encodedData(block)) {
				at.add(unpaddedBase64, "The result has base64 without padding.")
				return
			}
		}
	}
}

// encodedData returns the base64 of a block, or "".
func encodedData(raw rawjson.Value) string {
	block := rawjson.Members(raw)
	for _, wrapper := range []string{"content", "resource"} {
		if block.Has(wrapper) {
			block = rawjson.Members(block.Get(wrapper))
		}
	}
	if kind := block.Text("type"); kind == "image" || kind == "audio" {
		return block.Text("data")
	}
	return block.Text("blob")
}

func lacksPadding(encoded string) bool {
	length := len(encoded) - strings.Count(encoded, "\n") - strings.Count(encoded, "\r")
	return length%4 > 1 && !strings.Contains(encoded, "=")
}
