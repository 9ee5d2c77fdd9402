package config

import (
	"regexp"
	"slices"

	"mcploupe/internal/base/rawjson"
)

var (
	// openCodeVariable also takes in a $ before it, so that ${env:NAME} stays as it is.
	openCodeVariable = regexp.MustCompile(`\$?\{env:(\w+)\}`)
	openCodeFile     = regexp.MustCompile(`\{file:[^}]+\}`)
)

// isOpenCode reports whether the value of "mcp" has servers directly in it. Other clients keep settings there.
func isOpenCode(section fields) bool {
	return slices.ContainsFunc(section.Object, func(member rawjson.Member) bool {
		entry := fieldsOf(member.Value)
		return rawjson.Kind(entry.get("type", "url")) == '"' || rawjson.Kind(entry.get("command")) == '['
	})
}
