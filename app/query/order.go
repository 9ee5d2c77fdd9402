package query

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"mcploupe/internal/base/jq"
	"mcploupe/internal/base/rawjson"
)

// keyOrders remembers how an input ordered its keys. gojq forgets that, and a table's columns depend on it.
type keyOrders struct {
	// bySet has the first order in which each set of keys came.
	bySet map[string][]string
	// rank counts the keys in the order first seen.
	rank map[string]int
}

func readKeyOrders(raw rawjson.Value) *keyOrders {
	orders := &keyOrders{bySet: map[string][]string{}, rank: map[string]int{}}
	orders.read(raw, true)
	return orders
}

// read also looks inside strings, if asked to, since fromjson makes objects of them.
func (o *keyOrders) read(raw []byte, insideStrings bool) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(raw), rawjson.Lenient)
	var open [][]string
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return
		}
		last := len(open) - 1
		parent, tokens := decoder.StackIndex(decoder.StackDepth())
		switch kind := token.Kind(); {
		case kind == '{':
			open = append(open, nil)
		case kind == '}':
			o.add(open[last])
			open = open[:last]
		case kind == '"' && parent == '{' && tokens%2 == 1:
			open[last] = append(open[last], token.String())
		case kind == '"' && insideStrings:
			text := strings.TrimSpace(token.String())
			if strings.IndexAny(text, "{[") == 0 {
				o.read([]byte(text), false)
			}
		}
	}
}

func (o *keyOrders) add(keys []string) {
	set := setName(slices.Sorted(slices.Values(keys)))
	if o.bySet[set] != nil {
		return
	}
	o.bySet[set] = keys
	for _, key := range keys {
		addRank(o.rank, key)
	}
}

func setName(sortedKeys []string) string { return strings.Join(sortedKeys, "\x00") }

func addRank(ranks map[string]int, key string) {
	if ranks[key] == 0 {
		ranks[key] = len(ranks) + 1
	}
}

// builtKey matches the keys in {name, "full name": .x, $id}. A wrong match can change only an order.
var builtKey = regexp.MustCompile(`[{,]\s*(?:"([^"]*)"|\$?(\w+))`)

func builtKeys(expression string) map[string]int {
	ranks := map[string]int{}
	_, fromFirstObject, _ := strings.Cut(expression, "{")
	for _, match := range builtKey.FindAllStringSubmatch("{"+fromFirstObject, -1) {
		addRank(ranks, match[1]+match[2])
	}
	return ranks
}

// encoder writes jq's values with their keys in the order of the expression, or else of the input.
type encoder struct {
	input *Input
	built map[string]int
}

func (e encoder) append(out []byte, value any) []byte {
	switch value := value.(type) {
	case map[string]any:
		out = append(out, '{')
		for i, key := range e.keysOf(value) {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(out, rawjson.Quote(key)...)
			out = append(out, ':')
			out = e.append(out, value[key])
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, element := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = e.append(out, element)
		}
		return append(out, ']')
	}
	return append(out, jq.Encode(value)...)
}

func (e encoder) keysOf(object map[string]any) []string {
	keys := slices.Sorted(maps.Keys(object))
	ranks := e.built
	if slices.ContainsFunc(keys, func(key string) bool { return e.built[key] == 0 }) {
		orders := e.input.keys()
		ranks = orders.rank
		asSent := orders.bySet[setName(keys)]
		if slices.Equal(slices.Sorted(slices.Values(asSent)), keys) {
			return asSent
		}
	}
	rankOf := func(key string) int { return cmp.Or(ranks[key], math.MaxInt) }
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	return keys
}
