package rawjson

import (
	"strings"
	"testing"
)

func TestMeasure(t *testing.T) {
	for raw, want := range map[string]Extent{
		`"[,"`:                {1, 0, 0},
		`[ ]`:                 {1, 0, 0},
		`[1,[2,"\",["],{}]`:   {6, 3, 23},
		`{"a":{"b":1},"c":2}`: {4, 2, 15},
	} {
		if got := Measure([]byte(raw)); got != want {
			t.Errorf("%s: got %+v, want %+v", raw, got, want)
		}
	}
}

func TestIndentLeavesDeepValuesOnOneLine(t *testing.T) {
	deep := strings.Repeat("[", 990) + strings.Repeat("]", 990)
	if got := Indent([]byte(" " + deep)); string(got) != deep {
		t.Errorf("got %d bytes", len(got))
	}
}
