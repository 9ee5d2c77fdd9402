package client

import (
	"strings"
	"testing"

	"mcploupe/core/schema"
)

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
