package table_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"mcploupe/app/table"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/base/secret"
	"mcploupe/internal/dev/mcptest"
)

func build(t testing.TB, array string) *table.Table {
	t.Helper()
	built, err := table.New(rawjson.Elements([]byte(array)))
	if err != nil {
		t.Fatal(err)
	}
	return built
}

func TestCSV(t *testing.T) {
	const mixed = `[{"z":-1.10,"=a":"-1"},{"b":{"c": [1]},"z":" @x"},{"b":"key s3cret\"value"}]`
	for array, want := range map[string]string{
		mixed:                         "z,'=a,b\n-1.10,'-1,\n' @x,,\"{\"\"c\"\":[1]}\"\n,,key " + secret.Mask + "\n",
		`[{"a":"\t1"},{},{"a":null}]`: "a\n'\t1\n\"\"\nnull\n",
	} {
		written := build(t, array).View("", table.Order{}).CSV(',', secret.NewSet([]string{`s3cret"value`}))
		mcptest.Equal(t, array, string(written), want)
	}
}

func TestLinesAlignWideCharacters(t *testing.T) {
	lines := build(t, `[{"a\nb":"日本語","c":1},{"c":"\u009b"}]`).View("", table.Order{}).Lines(secret.Set{})
	text := strings.Join(slices.Collect(lines), "\n")
	mcptest.Contains(t, text, "a b     c\n日本語  1\n        ")
	mcptest.Equal(t, "a control character", strings.Contains(text, "\u009b"), false)
}

func TestSortIsExact(t *testing.T) {
	ascending := strings.Fields(`null false -1e400 -10 -9.5 -0.0 1e-400 0.05 0.1 0.10000000000000000001 9 1E1 11 ` +
		`9007199254740992 9007199254740993 1e99999999999999999999 "10" "a" "B"`)
	array := `[{}`
	want := []int{0}
	for i, value := range slices.Backward(ascending) {
		array += `,{"v":` + value + `}`
		want = slices.Insert(want, 0, len(ascending)-i)
	}
	built := build(t, array+"]")
	order := table.Order{}.Toggle("v")
	mcptest.Equal(t, "ascending", fmt.Sprint(built.View("", order).Rows), fmt.Sprint(want))
	slices.Reverse(want[:len(ascending)])
	order = order.Toggle("v")
	mcptest.Equal(t, "descending", fmt.Sprint(built.View("", order).Rows), fmt.Sprint(want))
	mcptest.Equal(t, "the third click", order.Toggle("v"), table.Order{})
}

func TestFilterLooksForEveryWordInValues(t *testing.T) {
	built := build(t, `[{"name":"\u00c9mile","age":30},{"name":"Ada","age":30}]`)
	for filter, want := range map[string]string{"30": "[0 1]", "30 émi": "[0]", "name": "[]"} {
		mcptest.Equal(t, filter, fmt.Sprint(built.View(filter, table.Order{}).Rows), want)
	}
}

func TestInResult(t *testing.T) {
	const text = `{"type":"text","text":" [ {\"a\": 1} ]"}`
	for result, want := range map[string]string{
		`{"content":[` + text + `],"structuredContent":{"none":[],"n":[1],"x":{"y":[{"a":1}]}}}`: "x.y,none",
		`{"content":[{"type":"image"},` + text + `]}`:                                            "text 2",
		`{"messages":[{"content":{"resource":{"text":"{\"rows\":[{}]}"}}}]}`:                     "text 1: rows",
		`{"contents":[{"text":"[{"}]}`:                                                           "",
		`{"tools":[{}],"a":{"b":{"c":{"d":{"tooDeep":[{}]}}}}}`:                                  "tools",
	} {
		var names []string
		for _, source := range table.InResult([]byte(result), secret.Set{}) {
			names = append(names, source.Name)
		}
		mcptest.Equal(t, result, strings.Join(names, ","), want)
	}
}

func TestLimits(t *testing.T) {
	keys := func(count int) rawjson.Value {
		var object rawjson.Object
		for i := range count {
			object = append(object, rawjson.Member{Name: fmt.Sprint(i), Value: []byte("[{}]")})
		}
		return object.Raw()
	}
	_, err := table.New([]rawjson.Value{keys(1001)})
	mcptest.Contains(t, fmt.Sprint(err), "1000 columns")
	_, err = table.New(slices.Repeat([]rawjson.Value{keys(1000)}, 10_001))
	mcptest.Contains(t, fmt.Sprint(err), "10 million cells")
	mcptest.Equal(t, "arrays", len(table.InResult(keys(51), secret.Set{})), 50)
}

func BenchmarkTable(b *testing.B) {
	objects := make([]rawjson.Value, 100_000)
	for i := range objects {
		const format = `{"id":%d,"name":"User %x","email":"u%d@example.com","score":%d.25,"active":true,"tags":["a","b"]}`
		objects[i] = fmt.Appendf(nil, format, i, i*7919%100_003, i, i*104_729%100_003)
	}
	result := rawjson.Set(nil, rawjson.Array(objects), "structuredContent", "rows")
	built := build(b, string(rawjson.Array(objects)))
	for name, step := range map[string]func(){
		"find":  func() { table.InResult(result, secret.Set{}) },
		"build": func() { _, _ = table.New(objects) },
		"build and first filter": func() {
			fresh, _ := table.New(objects)
			fresh.View("user 1f", table.Order{})
		},
		"filter":       func() { built.View("user 1f", table.Order{}) },
		"sort numbers": func() { built.View("", table.Order{}.Toggle("score")) },
		"sort strings": func() { built.View("", table.Order{}.Toggle("name")) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				step()
			}
		})
	}
}
