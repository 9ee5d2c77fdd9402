package check

import (
	"fmt"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

func TestTheOlderHalfOfTooManyConnectionsIsDropped(t *testing.T) {
	r := newRun(new(Checker))
	mcptest.WithinBudget(t, 32<<20, func() {
		for seq := range int64(4097) {
			r.addRecord(capture.Record{Seq: seq, Kind: capture.KindConnect, Connection: fmt.Sprint(seq)})
		}
	})
	mcptest.Equal(t, "connections", len(r.connections), 2049)
	mcptest.Equal(t, "the newer are kept", r.connections["2047"] == nil && r.connections["2048"] != nil, true)
}

func TestTheOlderHalfOfTooManyOpenRequestsIsDropped(t *testing.T) {
	r := newRun(new(Checker))
	mcptest.WithinBudget(t, 32<<20, func() {
		for seq := int64(1); seq <= 4097; seq++ {
			ping := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"ping"}`, seq)
			r.addRecord(capture.Record{Seq: seq, Kind: capture.KindMessage, Dir: capture.ToServer, Raw: ping})
		}
	})
	pending := &r.connections[""].pending
	mcptest.Equal(t, "the newer are kept", pending.Linked(2048) == nil && pending.Linked(2049) != nil, true)
}
