package jump

import (
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func ranked(query string, choices ...Choice) string {
	var names []string
	for _, choice := range Rank(query, choices) {
		names = append(names, choice.Name)
	}
	return strings.Join(names, " ")
}

func TestExactNameRanksFirst(t *testing.T) {
	choices := []Choice{{Name: "e-c-h-o"}, {Name: "re-echo"}, {Name: "other"}, {Name: "echoes"}, {Name: "echo"}}
	mcptest.Equal(t, "the order", ranked("Echo", choices...), "echo echoes re-echo e-c-h-o")
	mcptest.Equal(t, "without a query", ranked(" ", choices...), "e-c-h-o re-echo other echoes echo")
}

func TestAliasMatchesLikeAName(t *testing.T) {
	choices := []Choice{{Name: "test-notes"}, {Name: "Readme", Alias: "test://"}}
	mcptest.Equal(t, "the order", ranked("test://", choices...), "Readme")
}
