package target

import (
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestAStoredMessageLimitStaysWithinBounds(t *testing.T) {
	for stored, want := range map[int]int{1000: 1000, MaxMessageLimit + 1: MaxMessageLimit, -1: Default().MaxMessage} {
		mcptest.Equal(t, "the limit", Stored{MaxMessage: stored}.Target("").MaxMessage, want)
	}
}
