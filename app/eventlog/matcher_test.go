package eventlog

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"mcploupe/internal/dev/mcptest"
)

func TestSearchingByTheRarestByteFindsWhatTheLibraryFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		letter := rapid.SampledFrom([]byte("aabc"))
		text := rapid.SliceOfN(letter, 0, 20).Draw(t, "text")
		needle := rapid.SliceOfN(letter, 0, 4).Draw(t, "needle")
		mcptest.Equal(t, "found", containsByRarestByte(text, needle), bytes.Contains(text, needle))
	})
}
