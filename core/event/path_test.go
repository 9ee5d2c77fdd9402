package event_test

import (
	"encoding/json"
	"strings"
	"testing"

	"mcploupe/core/event"
)

func TestWithKeepsTheArraysOnItsPath(t *testing.T) {
	const message event.Message = `{"a":[{"b":1.10},[2,3]],"c":[]}`
	for _, c := range []struct {
		path  string
		value json.RawMessage
		want  event.Message
	}{
		{"a 0 text", []byte(`"x"`), `{"a":[{"b":1.10,"text":"x"},[2,3]],"c":[]}`},
		{"a 1 1", []byte(`4`), `{"a":[{"b":1.10},[2,4]],"c":[]}`},
		{"c 0 d", []byte(`4`), `{"a":[{"b":1.10},[2,3]],"c":[{"d":4}]}`},
		{"d 0", []byte(`4`), `{"a":[{"b":1.10},[2,3]],"c":[],"d":{"0":4}}`},
		{"a 0", nil, `{"a":[[2,3]],"c":[]}`},
		{"a 0 b", nil, `{"a":[{},[2,3]],"c":[]}`},
		{"a 3", []byte(`4`), message},
		{"a -1", []byte(`4`), message},
		{"a 1 name", []byte(`4`), message},
		{"a 2 b", nil, message},
		{"a 0 b c", nil, message},
	} {
		if got := message.With(c.value, strings.Fields(c.path)...); got != c.want {
			t.Errorf("%s = %s: got %s, want %s", c.path, c.value, got, c.want)
		}
	}
	if got := message.WithText("x", "a", "1", "0").Get("a", "1"); string(got) != `["x",3]` {
		t.Errorf("WithText: got %s", got)
	}
}
