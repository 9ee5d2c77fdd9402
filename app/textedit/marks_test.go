package textedit

import (
	"testing"

	"mcploupe/internal/dev/mcptest"
)

// marked puts «» around a text's first mark.
func marked(text string, marks []Mark) string {
	if len(marks) == 0 {
		return text
	}
	return text[:marks[0].Start] + "«" + text[marks[0].Start:marks[0].End] + "»" + text[marks[0].End:]
}

func TestSyntaxErrorsAreMarkedAtTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\"é\": 1\r\n \"b\": 2}": "{\"é\": 1\r\n «\"»b\": 2}",
		"\uFEFF{\"é\" 1}":         "\uFEFF{\"é\" «1»}",
		"[1, 2\n\n":               "[1, «2»\n\n",
		"{\"a\": 1,} // fine":     "{\"a\": 1,} // fine",
		" ":                       " ",
	} {
		mcptest.Equal(t, "JSON", marked(text, CheckJSON(text)), want)
	}
	for text, want := range map[string]string{".a | then .b": ".a | «then» .b", ".a == ": ".a =«=» ", ".a": ".a", "": ""} {
		mcptest.Equal(t, "jq", marked(text, CheckJQ(text)), want)
	}
	mcptest.Contains(t, CheckJSON(`{"é" 1}`)[0].Message, "line 1, column 6")
}

func TestComplaintsAreMarkedAtTheirValue(t *testing.T) {
	const text = `/* a */ {"a/b": [1, "two"], "c": {}}`
	for pointer, want := range map[string]string{
		"/a~1b/1":    `/* a */ {"a/b": [1, «"two"»], "c": {}}`,
		"/c/missing": `/* a */ {"a/b": [1, "two"], "c": «{»}}`,
		"":           `/* a */ «{»"a/b": [1, "two"], "c": {}}`,
	} {
		mcptest.Equal(t, pointer, marked(text, MarkValues(text, []Complaint{{Pointer: pointer}})), want)
	}
	mcptest.Equal(t, "blank text", marked("", MarkValues("", []Complaint{{Pointer: "/a"}})), "«»")
}

func TestFormatKeepsNumbersAndComments(t *testing.T) {
	formatted := mcptest.Must(FormatJSON(`{"url":"a//b","n":[1.10,12345678901234567890,],}`))
	mcptest.Equal(t, "formatted", formatted, "{\n  \"url\": \"a//b\",\n  \"n\": [\n    1.10,\n    12345678901234567890\n  ]\n}")
	mcptest.Contains(t, mcptest.Must(FormatJSON("{\"a\":1 // why\n}")), `"a": 1`, "// why")
}
