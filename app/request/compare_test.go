package request_test

import (
	"strings"
	"testing"

	"mcploupe/app/request"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func TestCompareCountsADifferenceOnce(t *testing.T) {
	for name, test := range map[string]struct {
		structured string
		texts      []string
		places     int
	}{
		"the same JSON":     {`{"a":0,"n":N}`, []string{`{ "n": N, "a": 0 }`}, 1},
		"a wrapped string":  {`{"result":"one\ntwo N"}`, []string{"one\ntwo N"}, 1},
		"a wrapped array":   {`{"entities":[{"n":N}]}`, []string{`[{"n":N}]`}, 1},
		"a block for each":  {`{"result":[{"n":0},{"n":N}]}`, []string{`{"n":0}`, `{"n":N}`}, 1},
		"text with its own": {`{"a":0,"n":N}`, []string{"took N ms"}, 2},
	} {
		result := func(number string) *request.Result {
			var blocks []rawjson.Value
			for _, text := range test.texts {
				blocks = append(blocks, rawjson.Set([]byte(`{"type":"text"}`), rawjson.Quote(text), "text"))
			}
			raw := `{"content":` + string(rawjson.Array(blocks)) + `,"structuredContent":` + test.structured + `}`
			return request.ParseReply([]byte(strings.ReplaceAll(raw, "N", number))).Prepare(secret.Set{})
		}
		mcptest.Equal(t, name, request.Compare(result("1"), result("2")).Places, test.places)
	}
}
