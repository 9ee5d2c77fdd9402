package query

import (
	"fmt"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestOutputsAreLimited(t *testing.T) {
	mcptest.Equal(t, "at the limits", checkSize(maxOutputs, maxBytes), nil)
	mcptest.Contains(t, fmt.Sprint(checkSize(maxOutputs+1, 0)), "a million values")
	mcptest.Contains(t, fmt.Sprint(checkSize(1, maxBytes+1)), "128 MiB")
}
