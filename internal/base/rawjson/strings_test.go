package rawjson

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzShortCutsEqualTheLongWay(f *testing.F) {
	for _, seed := range []string{
		`{"a":{"b":[1,-0.5e+3,true,false,null,{}, []]} , "a" : {"b":"x\n\u00e9\/"}}`, `{"\u0061":1}`, `{"a":01}`, `{"a":1,}`, `{"a":"\x"}`, `{} `, "{\"\xff\":1}",
		`[ "a long string, with \"escapes\" \u0041\\ in it",2]`, `"plain"`, `"\ud83d\ude00"`, "12", "tab\there \x00\x1f\x7f é \u2028", strings.Repeat(`{"a":`, 99) + "1" + strings.Repeat("}", 99),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		same := func(what string, got, want []byte) {
			if !bytes.Equal(got, want) {
				t.Errorf("%s of %q is %q, want %q", what, raw, got, want)
			}
		}
		if got, want := MembersIn(raw, new(Room)), Members(raw); !reflect.DeepEqual(got, want) {
			t.Errorf("the members of %q are %q, want %q", raw, got, want)
		}
		if short := Abridge(raw, 4); Valid(short) != Valid(raw) {
			t.Errorf("%q was abridged to %q", raw, short)
		}
		quoted := slices.Concat([]byte(`"`), raw, []byte(`"`))
		if text, ok := AppendUnescaped(nil, raw); ok {
			same("AppendUnescaped", text, []byte(Text(quoted)))
		}
		if utf8.Valid(raw) {
			same("AppendEscaped", append(AppendEscaped([]byte(`"`), raw), '"'), Quote(string(raw)))
		}
	})
}

func TestAbridgeKeepsAllButTheEndsOfLongStrings(t *testing.T) {
	got := Abridge([]byte(`{"text":"abc\u0041 and a great deal more","isError":true}`), 4)
	if want := `{"text":"abc\u0041","isError":true}`; string(got) != want {
		t.Errorf("got %s", got)
	}
}
