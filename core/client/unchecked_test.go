package client

import (
	"strings"
	"testing"

	"mcploupe/core/schema"
	"mcploupe/internal/dev/mcptest"
)

func TestTheWarningsOfAResultAreLimited(t *testing.T) {
	var result ToolResult
	result.StructuredContent = []byte("[" + strings.Repeat("1,", 1000) + "1]")
	mcptest.WithinBudget(t, 16<<20, func() {
		result.check(func() (*schema.Validator, error) { return schema.Compile([]byte(`{"items":{"type":"string"}}`)) })
	})
	mcptest.Equal(t, "warnings", len(result.Warnings), 20)
}

func TestAResultThatCannotBeCheckedIsNotBlamed(t *testing.T) {
	var result ToolResult
	result.StructuredContent = []byte(strings.Repeat("[", 40) + "1" + strings.Repeat("]", 40))
	result.check(func() (*schema.Validator, error) {
		return schema.Compile([]byte(`{"type":"array","items":{"anyOf":[{"$ref":"#"},{"$ref":"#"}]}}`))
	})
	if result.Checked || len(result.Warnings) != 1 || !strings.HasPrefix(result.Warnings[0], "This result was not checked") {
		t.Errorf("checked %t, warnings %q", result.Checked, result.Warnings)
	}
}
