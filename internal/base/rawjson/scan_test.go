package rawjson

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func FuzzScannerAgreesWithTheLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-0.5e+3,true,null,{}],"a":"\u00e9\n\"","":[]} `, `[01]`, `[1,]`, `{"a":1,}`, `{"a" 1}`, `"\x"`, `"\u12g4"`, "\"a\tb\"", "\"\xff long enough for a word\\",
		`-`, `1.`, `1e`, `nul`, `{"a":"cut`, `"\ud800"`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		valid := jsontext.Value(raw).IsValid(Lenient)
		if Valid(raw) != valid {
			t.Fatalf("Valid(%q) is not %v", raw, valid)
		}
		object, err := ParseObject(raw)
		if (err == nil) != (valid && Kind(raw) == '{') {
			t.Fatalf("ParseObject(%q) gave %v", raw, err)
		}
		var want, got string
		if valid && Kind(raw) == '"' && json.Unmarshal(raw, &want, Lenient) == nil {
			got = Text(raw)
		} else if valid && Kind(raw) == '[' {
			want, got = string(Compact(raw)), string(Compact(Array(Elements(raw))))
		} else if err == nil {
			var members map[string]jsontext.Value
			_ = json.Unmarshal(raw, &members, Lenient)
			for name, value := range members {
				want, got = want+string(value), got+string(object.Get(name))
			}
		}
		if got != want {
			t.Fatalf("%q was read as %q, not %q", raw, got, want)
		}
	})
}

func TestNestingEndsWhereTheLibrarysDoes(t *testing.T) {
	for _, depth := range []int{maxDepth, maxDepth + 1} {
		if raw := []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)); Valid(raw) != jsontext.Value(raw).IsValid() {
			t.Errorf("at the depth %d, Valid is %v", depth, Valid(raw))
		}
	}
}
