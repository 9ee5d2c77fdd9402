package suite

import (
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestTallyCountsTheCallsThatDidNotRun(t *testing.T) {
	mcptest.Equal(t, "all ran", Tally(3, 1, 4), "3 passed, 1 failed")
	mcptest.Equal(t, "some ran", Tally(1, 0, 4), "1 passed, 0 failed, 3 not run")
}
