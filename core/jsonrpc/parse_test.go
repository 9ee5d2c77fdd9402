package jsonrpc

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"mcploupe/internal/base/rawjson"
)

func TestParse(t *testing.T) {
	cases := []struct {
		raw    string
		kind   Kind
		id     ID
		flawed bool
		err    error
	}{
		{raw: ` {"method":"a","id":"x","jsonrpc":"2.0"} `, kind: Request, id: `"x"`},
		{raw: `{"jsonrpc":"2.0","method":"a","ID":1}`, kind: Notification},
		{raw: `{"jsonrpc":"2.0","id":9007199254740993,"result":{},"error":null}`, kind: Response, id: "9007199254740993"},
		{raw: `{"jsonrpc":"2.0","id":null,"method":"a"}`, kind: Request, flawed: true},
		{raw: `{"id":1,"result":{}}`, kind: Response, id: "1", flawed: true},
		{raw: "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":\"\xff\"}", kind: Response, id: "1", flawed: true},
		{raw: `{"jsonrpc":"2.0","method":"a","params":"` + strings.Repeat("[", 2000) + `"}`, kind: Notification},
		{raw: `{"id":1,"error":"a log line"}`, err: ErrNotJSONRPC},
		{raw: `[]`, err: ErrNotJSONRPC},
		{raw: `{"jsonrpc":"2.0","method":"a"}{}`, err: ErrNotJSON},
		{raw: `[INFO] ready`, err: ErrNotJSON},
		{raw: strings.Repeat("[", MaxDepth+1), err: ErrTooDeep},
	}
	for _, c := range cases {
		messages, _, err := Parse([]byte(c.raw))
		if !errors.Is(err, c.err) {
			t.Errorf("%.60s: error %v, want %v", c.raw, err, c.err)
		}
		for _, got := range messages {
			if got.Kind != c.kind || got.ID != c.id || (got.Fault+got.Malformed != "") != c.flawed {
				t.Errorf("%.60s: got %+v", c.raw, got)
			}
		}
	}
}

func TestPeek(t *testing.T) {
	for start, want := range map[string]Message{
		`{"jsonrpc":"2.0","id":7,"result":{"a":"xx`: {Kind: Response, ID: "7"},
		`{"result":{"id":7,"a":"xx`:                 {Kind: Response},
		`{"method":"n","params":{"a":"xx`:           {Kind: Notification},
		`xxxxxxxx`:                                  {},
	} {
		if got := Peek([]byte(start)); got.Kind != want.Kind || got.ID != want.ID {
			t.Errorf("%s: got %+v", start, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`[{"jsonrpc":"2.0","id":"\u0031","method":"a","params":{}},{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":""}}]`))
	f.Add([]byte(`{"jsonrpc":"2.0","id":-1.5e3,"method":"a\n","params":{"a":[true,null,"\u00e9"]}}`))
	f.Add([]byte(`{"jsonrpc":"2.0","id":"x","result":{},"error":{"code":1,"message":""}}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		Peek(raw)
		messages, batch, err := Parse(raw)
		if want, wantBatch, wantErr := parseAny(raw); !reflect.DeepEqual(messages, want) || batch != wantBatch || !errors.Is(err, wantErr) {
			t.Errorf("%q: the short cut gives %+v, %v; want %+v, %v", raw, messages, err, want, wantErr)
		}
		if err == nil && (len(messages) == 0 || !rawjson.Valid(raw)) {
			t.Errorf("accepted %q", raw)
		}
	})
}
