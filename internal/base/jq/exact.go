package jq

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"

	"mcploupe/internal/base/decimal"
	"mcploupe/internal/base/rawjson"
)

// gojq rounds a decimal to a float64 when it compiles a literal and when it compares. So a literal
// that would lose digits is kept as text, and numbers that gojq finds equal are compared by their digits.

// exactDefinitions hide the built-in functions that test for equality, or read a number.
const exactDefinitions = `
	def IN(s): any(_checked_eq(s; .); .);
	def IN(source; s): any(_checked_eq(source; s); .);
	def _rounded_contains(f): contains(f);
	def contains($part): _rounded_contains($part) and _contains_exactly($part);
	def inside($whole): . as $part | $whole | contains($part);
	def _rounded_tonumber: tonumber;
	def tonumber: _exact_number(_rounded_tonumber);`

var exactFunctions = []gojq.CompilerOption{
	gojq.WithFunction("_contains_exactly", 1, 1, func(input any, args []any) any { return contains(input, args[0]) }),
	gojq.WithFunction("_exact_number", 1, 1, func(input any, args []any) any {
		if text, ok := input.(string); ok && losesDigits(text) {
			return exactNumber(text)
		}
		return args[0]
	}),
}

// Compare is gojq.Compare, with numbers compared by their exact decimal values.
func Compare(left, right any) int {
	if gojq.TypeOf(left) != gojq.TypeOf(right) {
		return gojq.Compare(left, right)
	}
	switch left := left.(type) {
	case []any:
		return slices.CompareFunc(left, right.([]any), Compare)
	case map[string]any:
		return compareObjects(left, right.(map[string]any))
	}
	order := gojq.Compare(left, right)
	if order != 0 || gojq.TypeOf(left) != "number" || left == right {
		return order
	}
	return decimalOf(left).Compare(decimalOf(right))
}

func compareObjects(left, right map[string]any) int {
	keys := slices.Sorted(maps.Keys(left))
	if order := slices.Compare(keys, slices.Sorted(maps.Keys(right))); order != 0 {
		return order
	}
	for _, key := range keys {
		if order := Compare(left[key], right[key]); order != 0 {
			return order
		}
	}
	return 0
}

// contains is jq's function of that name.
func contains(whole, part any) bool {
	if gojq.TypeOf(whole) != gojq.TypeOf(part) {
		return false
	}
	switch part := part.(type) {
	case string:
		return strings.Contains(whole.(string), part)
	case []any:
		for _, wanted := range part {
			if !slices.ContainsFunc(whole.([]any), func(element any) bool { return contains(element, wanted) }) {
				return false
			}
		}
		return true
	case map[string]any:
		for key, wanted := range part {
			if member, ok := whole.(map[string]any)[key]; !ok || !contains(member, wanted) {
				return false
			}
		}
		return true
	}
	return Compare(whole, part) == 0
}

// keepDigits turns a literal that a float64 cannot hold into a call that reads its text.
func keepDigits(term *gojq.Term) {
	if term.Type != gojq.TermTypeNumber || !losesDigits(term.Number) {
		return
	}
	literal := rawjson.Quote(string(exactNumber(term.Number)))
	term.Query, _ = gojq.Parse(string(literal) + " | fromjson") // a quoted number always parses
	term.Type = gojq.TermTypeQuery
}

// losesDigits reports whether gojq would round a number. It keeps integers exact by itself.
func losesDigits(text string) bool {
	if !strings.ContainsAny(text, ".eE") {
		return false
	}
	rounded, err := strconv.ParseFloat(text, 64)
	return err != nil || decimalOf(rounded) != decimal.Parse(text)
}

func decimalOf(number any) decimal.Number {
	float, isFloat := number.(float64)
	switch {
	case isFloat && math.IsInf(float, 0):
		return decimal.Number{Sign: cmp.Compare(float, 0), Digits: "1", Exponent: math.MaxInt64}
	case isFloat && float == math.Trunc(float):
		return decimal.Parse(strconv.FormatFloat(float, 'f', 0, 64))
	}
	return decimal.Parse(string(Encode(number)))
}

// exactNumber returns a number as it was written, unless that is not JSON, as .5 is not.
func exactNumber(written string) json.Number {
	if rawjson.Valid([]byte(written)) {
		return json.Number(written)
	}
	number := decimal.Parse(written)
	text := "0." + number.Digits + "e" + strconv.FormatInt(number.Exponent, 10)
	if number.Sign < 0 {
		text = "-" + text
	}
	return json.Number(text)
}
