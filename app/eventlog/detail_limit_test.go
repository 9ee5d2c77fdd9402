package eventlog

import (
	"fmt"
	"strings"
	"testing"

	"mcploupe/core/capture"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestADetailHasTheFirstRecordsOfItsRow(t *testing.T) {
	store := mcptest.Conversation(t, `>{"id":1,"method":"ping"}`)
	for number := 2; number <= 2001; number++ {
		store.Append(capture.Record{Kind: capture.KindHTTPBody, Exchange: 1, Raw: fmt.Appendf(nil, "<record %d>", number)})
	}
	row := shownWith(t, New(store), Filter{})[0]
	var detail Detail
	mcptest.WithinBudget(t, 32<<20, func() { detail = LoadDetail(store, row, secret.Set{}) })
	mcptest.Contains(t, strings.Join(detail.Remarks, " "), "Only the first 2000 of 2001 records are shown.")
	raw := string(detail.Pages[len(detail.Pages)-1].Doc.Text)
	mcptest.Equal(t, "has the last within the limit", strings.Contains(raw, "<record 2000>"), true)
	mcptest.Equal(t, "has the first past the limit", strings.Contains(raw, "<record 2001>"), false)
}
