package nesting

import (
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	deep := strings.Repeat("[", MaxDepth+1)
	for _, text := range []string{
		deep[1:], `"` + deep + `"`, `"\"` + deep + `"`, "'" + deep + "'", "// " + deep, "# " + deep, "/*\n" + deep + "*/",
		"[" + strings.Repeat("[1.5],", 2*MaxDepth) + "]", `"\`, "/*",
	} {
		if err := Check([]byte(text)); err != nil {
			t.Errorf("%.20q: %v", text, err)
		}
	}
	for _, text := range []string{
		deep, `"\\"` + deep, `'\'` + deep, "// \"\n" + deep, `/*/ " */` + deep, strings.Repeat(`["]",`, MaxDepth+1), strings.Repeat("a.", MaxDepth+1),
		"[" + strings.Repeat("1,", MaxValues) + "1]",
	} {
		if Check([]byte(text)) == nil {
			t.Errorf("%.20q was accepted", text)
		}
	}
}
