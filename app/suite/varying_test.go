package suite

import (
	"strings"
	"testing"

	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func TestSuggestionsPassForOtherIDsAndTimes(t *testing.T) {
	text := func(text string) string { return `{"content":[{"text":` + string(rawjson.Quote(text)) + `}]}` }
	for _, c := range []struct{ result, first, second string }{
		{`{"structuredContent":{"id":@},"content":[{"text":"Created order @."}]}`, "17", "28"},
		{`{"structuredContent":{"order":{"userID":"@","created_at":"@"}}}`, "ann", "bob"},
		{`{"structuredContent":{"seen":@}}`, "1767000000.5", "1767000001.25"},
		{`{"structuredContent":{"seen":@}}`, "1767000000123", "1767000000456"},
		{`{"structuredContent":{"when":"@"}}`, "2026-01-02T03:04:05Z", "2027-02-03T04:05:06Z"},
		{text("Made @ for you"), "3f2b8c1e-0d4a-4b6e-9a7c-1234567890ab", "a41c8c1e-0d4a-4b6e-9a7c-ba0987654321"},
		{text("It is @"), "Tue Dec 29 11:25:06 UTC 2026", "Wed Dec 30 01:00:00 UTC 2026"},
		{text("Saved with ID: @"), "abc", "xyz"},
		{text("Customer @"), "cus_9s6XKzkNRi", "cus_4QFOF3xrvB"},
		{text(`[{"id":@}]`), "1", "2"},
		{text(`{"id":@,"ok":true}`), "1", "2"},
	} {
		suggestions := Suggest(rawjson.Value(strings.ReplaceAll(c.result, "@", c.first)))
		mcptest.Equal(t, c.result+" has suggestions", len(suggestions) > 0, true)
		for _, assertion := range suggestions {
			mcptest.Equal(t, assertion, checkAlone(t.Context(), assertion, rawjson.Value(strings.ReplaceAll(c.result, "@", c.second))), nil)
		}
	}
}

func TestSuggestionsStillPinSteadyValues(t *testing.T) {
	suggestions := Suggest(rawjson.Value(`{"structuredContent":{"paid":12,"format":"The sum is 3","id":7}}`))
	const want = `.structuredContent.paid == 12; .structuredContent.format == "The sum is 3"; .structuredContent.id | type == "number"`
	mcptest.Equal(t, "the suggestions", strings.Join(suggestions, "; "), want)
}
