package mcpheader

import (
	"fmt"
	"strings"
	"testing"
)

func TestEncode(t *testing.T) {
	for value, want := range map[string]string{
		"us-west1": "us-west1", "a b": "a b", " padded ": "=?base64?IHBhZGRlZCA=?=",
		"=?base64?literal?=": "=?base64?PT9iYXNlNjQ/bGl0ZXJhbD89?=", "é": "=?base64?w6k=?=",
	} {
		if got := Encode(value); got != want {
			t.Errorf("Encode(%q) = %q", value, got)
		}
	}
}

func TestParams(t *testing.T) {
	const good = `{"type":"string","x-mcp-header":"A"}`
	for properties, says := range map[string]string{
		`"a":{"properties":{"b":` + good + `}},"x-mcp-header":{"default":{"x-mcp-header":1}}`: "[{Mcp-Param-A [a b]}] <nil>",
		`"a":{"type":"string","x-mcp-header":""}`:                                             "valid header name",
		`"a":{"type":"string","x-mcp-header":"A\nB"}`:                                         "valid header name",
		`"a":{"type":"number","x-mcp-header":"A"}`:                                            "not a string, an integer",
		`"a":` + good + `,"b":` + strings.ToLower(good):                                       "twice",
		`"a":{"items":` + good + `}`:                                                          "properties alone",
		`"a":{"anyOf":[` + good + `]}`:                                                        "properties alone",
	} {
		if got := fmt.Sprint(Params([]byte(`{"properties":{` + properties + `}}`))); !strings.Contains(got, says) {
			t.Errorf("%s: got %s", properties, got)
		}
	}
}
