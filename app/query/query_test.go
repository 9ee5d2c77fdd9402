package query_test

import (
	"fmt"
	"testing"

	"mcploupe/app/query"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/dev/mcptest"
)

func run(t *testing.T, expression string) string {
	t.Helper()
	const input = `{"a":0,"rows":[{"z":1.10,"m":12345678901234567890,"a":null}],"text":"{\"y\":1.50,\"b\":2}"}`
	compiled, err := query.Compile(expression)
	if err != nil {
		t.Fatal(err)
	}
	outputs, err := compiled.Run(t.Context(), query.NewInput([]byte(input)))
	if err != nil {
		return fmt.Sprint(err)
	}
	return string(rawjson.Array(outputs))
}

func TestNumbersAndKeyOrderAreKept(t *testing.T) {
	for expression, want := range map[string]string{
		".rows[]":                       `[{"z":1.10,"m":12345678901234567890,"a":null}]`,
		".rows[] | {a, z, n: (.m+1)}":   `[{"a":null,"z":1.10,"n":12345678901234567891}]`,
		".rows[] | del(.a) + {b: true}": `[{"z":1.10,"m":12345678901234567890,"b":true}]`,
		".text | fromjson":              `[{"y":1.50,"b":2}]`,
		"empty":                         `[]`,
	} {
		mcptest.Equal(t, expression, run(t, expression), want)
	}
}
