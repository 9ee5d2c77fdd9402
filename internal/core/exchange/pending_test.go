package exchange_test

import (
	"strconv"
	"testing"

	"mcploupe/core/jsonrpc"
	"mcploupe/internal/core/exchange"
	"mcploupe/internal/dev/mcptest"
)

func TestPendingPairsByIDThenByLink(t *testing.T) {
	var pending exchange.Pending[string]
	mcptest.Equal(t, "with no request", pending.Take(`1`, 10), "")
	pending.Add(`1`, 10, "first of a batch")
	pending.Add(`"é"`, 10, "second of a batch")
	pending.Add(`3`, 11, "alone")
	pending.Add(`3`, 12, "reused id")

	mcptest.Equal(t, "an escaped id", pending.Take(`"\u00e9"`, 10), "second of a batch")
	mcptest.Equal(t, "still linked", pending.Linked(10), "first of a batch")
	mcptest.Equal(t, "an id of another type", pending.Take(`"1"`, 0), "")
	mcptest.Equal(t, "no id", pending.Take(``, 10), "first of a batch")
	mcptest.Equal(t, "a second reply", pending.Take(`1`, 10), "")
	mcptest.Equal(t, "the older use of an id", pending.Take(``, 11), "alone")
	mcptest.Equal(t, "the newer use of an id", pending.Take(`3`, 0), "reused id")
}

func TestPendingDropsTheOlderHalfAtCapacity(t *testing.T) {
	pending := exchange.Pending[int]{Capacity: 4}
	for i := 1; i <= 5; i++ {
		pending.Add(jsonrpc.ID(strconv.Itoa(i)), int64(i), i)
	}
	mcptest.Equal(t, "dropped", pending.Take(`2`, 2), 0)
	mcptest.Equal(t, "kept", pending.Take(`3`, 0), 3)
}
