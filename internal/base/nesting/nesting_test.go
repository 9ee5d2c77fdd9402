package nesting

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	deep := strings.Repeat("[", maxDepth+1)
	for _, text := range []string{
		deep[1:], `"` + deep + `"`, `"\"` + deep + `"`, "'" + deep + "'", "// " + deep, "# " + deep, "/*\n" + deep + "*/",
		"[" + strings.Repeat("[1.5],", 2*maxDepth) + "]", `"\`, "/*",
	} {
		if err := Check([]byte(text)); err != nil {
			t.Errorf("%.20q: %v", text, err)
		}
	}
	for _, text := range []string{
		deep, `"\\"` + deep, `'\'` + deep, "// \"\n" + deep, `/*/ " */` + deep, strings.Repeat(`["]",`, maxDepth+1), strings.Repeat("a.", maxDepth+1),
		"[" + strings.Repeat("1,", maxValues) + "1]",
	} {
		if Check([]byte(text)) == nil {
			t.Errorf("%.20q was accepted", text)
		}
	}
}
