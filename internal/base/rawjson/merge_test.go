package rawjson

import "testing"

func TestMergePatch(t *testing.T) {
	for _, c := range [][3]string{
		{`{"b":1.0,"a":2}`, `{"a":3,"c":4}`, `{"b":1.0,"a":3,"c":4}`},
		{`{"a":{"b":1,"c":2}}`, `{"a":{"b":null}}`, `{"a":{"c":2}}`},
		{`{"a":[1,2]}`, `{"a":[null]}`, `{"a":[null]}`},
		{`{"a":1}`, `{"a":{"b":{"c":null}}}`, `{"a":{"b":{}}}`},
		{`{"a":1}`, `{"a":null}`, `{}`},
	} {
		if got := MergePatch(Value(c[0]), Value(c[1])); string(got) != c[2] {
			t.Errorf("%s patched with %s is %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
