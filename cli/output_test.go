package cli

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

// answeredWith runs a command against a server that gives one result for a method, under a cap on memory.
func answeredWith(t *testing.T, method, result string, args ...string) (got outcome) {
	server := mcptest.HTTP(t, mcptest.Behaviour{Replies: map[string]string{method: `"result":` + result}}, nil)
	mcptest.WithinBudget(t, 400<<20, func() { got = execute(t.Context(), append(args, server.URL)...) })
	return got
}

func repeated(element string, count int) string {
	return "[" + strings.Repeat(element+",", count-1) + element + "]"
}

func nested(depth int, inner string) string {
	return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
}

func TestDeepResultsArePrintedOnOneLine(t *testing.T) {
	value := `{"a":` + repeated(nested(990, ""), 500) + `}`
	got := answeredWith(t, "tools/call", `{"structuredContent":`+value+`}`, "call", "echo")
	mcptest.Equal(t, "printed whole", got.stdout == value+"\n", true)
}

func TestAResultOfTooManyBlocksIsRefused(t *testing.T) {
	got := answeredWith(t, "tools/call", `{"content":`+repeated("{}", 7_000_000)+`}`, "call", "echo")
	got.want(t, 6, "")
	mcptest.Contains(t, got.stderr, "7000000 entries in content", "limit of 100000")
	got = answeredWith(t, "resources/read", `{"contents":`+repeated("{}", 100_001)+`}`, "read", "a:b")
	mcptest.Contains(t, got.stderr, "limit of 100000")
}

func TestGeneratedResultsPrintInProportion(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		value := `"x"`
		for range 3 {
			width := 1 + random.IntN(min(300, 1+100_000/len(value)))
			value = `{"a":` + repeated(nested(random.IntN(2)*random.IntN(320), value), width) + `}`
		}
		blocks := repeated(fmt.Sprintf(`{"type":"text","text":%q},{}`, nested(random.IntN(700), "")), 1+random.IntN(500))
		for _, result := range []string{`{"structuredContent":` + value + `}`, `{"content":` + blocks + `}`} {
			got := answeredWith(t, "tools/call", result, "call", "echo")
			if got.status != 0 || got.stdout == "" || len(got.stdout) > 9*len(result)+1<<20 {
				t.Errorf("seed %d: status %d, %d bytes printed for %d", seed, got.status, len(got.stdout), len(result))
			}
		}
	}
}

func TestBase64WithoutPaddingIsShownWithAWarning(t *testing.T) {
	got := answeredWith(t, "resources/read", `{"contents":[{"uri":"a:b","mimeType":"text/plain","blob":"aGk"}]}`, "read", "a:b")
	got.want(t, 0, "hi\n")
	mcptest.Contains(t, got.stderr, "warning: ", "no padding")
}

func TestAForbiddenTemplateNameIsWarnedOf(t *testing.T) {
	const templates = `{"resourceTemplates":[{"name":"u","uriTemplate":"demo://users/{user-id}"}]}`
	got := answeredWith(t, "resources/templates/list", templates, "list", "templates")
	mcptest.Contains(t, got.stderr, `RFC 6570 forbids the variable name "user-id"`)
}
