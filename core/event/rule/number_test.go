package rule

import (
	"fmt"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestWholeNumbersMayHaveAFractionOrAnExponent(t *testing.T) {
	const file = `{"listeners": [{"name": "a", "on": "request", "priority": %s, "fail": {"code": -32000.0, "message": "no"}}]}`
	for _, number := range []string{"10", "10.0", "1e1"} {
		rules := mcptest.Must(Parse("a.json", fmt.Appendf(nil, file, number)))
		mcptest.Equal(t, number, fmt.Sprint(rules[0].Priority, rules[0].Fail.Code), "10 -32000")
	}
	for _, number := range []string{"10.5", "1e30"} {
		_, err := Parse("a.json", fmt.Appendf(nil, file, number))
		mcptest.Contains(t, fmt.Sprint(err), `"priority" must be a whole number`)
	}
}
