package suite

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/itchyny/gojq"

	"mcploupe/internal/base/jq"
)

const maxValues = 10_000

// comparisons has, for each operator, the words that go before the expected
// value, and the results of jq.Compare for which it is true.
var comparisons = map[gojq.Operator]struct {
	words  string
	orders []int
}{
	gojq.OpEq: {"", []int{0}},
	gojq.OpNe: {"anything but ", []int{-1, 1}},
	gojq.OpGt: {"more than ", []int{1}},
	gojq.OpGe: {"at least ", []int{0, 1}},
	gojq.OpLt: {"less than ", []int{-1}},
	gojq.OpLe: {"at most ", []int{-1, 0}},
}

// predicates has, for each jq function, the words that go before its argument.
var predicates = map[string]string{
	"contains":   "something that contains ",
	"inside":     "something inside ",
	"has":        "something with the key ",
	"in":         "a key of ",
	"startswith": "text that starts with ",
	"endswith":   "text that ends with ",
	"test":       "text that matches ",
	"match":      "text that matches ",
	"IN":         "one of ",
}

// values returns what a part of the assertion gives, unless it fails.
func (e evaluator) values(query *gojq.Query, input any) (values []any, ok bool) {
	program, variables, err := e.scope.compile(query.String())
	if err != nil {
		return nil, false
	}
	for output, err := range program.Outputs(e.ctx, e.scope.limit(), input, variables...) {
		values = append(values, output)
		if err != nil || len(values) > maxValues {
			return nil, false
		}
	}
	return values, true
}

// firstFailure returns why a part is not true for one of the inputs, or nil.
func (e evaluator) firstFailure(query *gojq.Query, inputs ...any) *finding {
	program, variables, err := e.scope.compile(query.String())
	if err != nil {
		return nil
	}
	for _, input := range inputs {
		if found := e.test(program, input, variables); found != nil {
			return cmp.Or(e.explain(query, input), found)
		}
	}
	return nil
}

// explain finds the part of an expression that makes it false. It returns nil if it has nothing to add.
func (e evaluator) explain(query *gojq.Query, input any) *finding {
	_, compares := comparisons[query.Op]
	switch {
	case len(query.FuncDefs) > 0 || len(query.Patterns) > 0 || e.ctx.Err() != nil:
		// Its parts have no meaning alone.
	case query.Term != nil:
		return e.explainTerm(query.Term, input)
	case compares:
		return e.explainComparison(query, input)
	case query.Op == gojq.OpPipe:
		values, _ := e.values(query.Left, input)
		return e.firstFailure(query.Right, values...)
	case query.Op == gojq.OpAnd || query.Op == gojq.OpComma:
		for _, part := range []*gojq.Query{query.Left, query.Right} {
			if found := e.firstFailure(part, input); found != nil {
				found.part = cmp.Or(found.part, part.String())
				return found
			}
		}
	case query.Op == gojq.OpOr:
		left := e.firstFailure(query.Left, input)
		right := e.firstFailure(query.Right, input)
		if left != nil && right != nil {
			got := strings.Join(slices.Compact([]string{left.got, right.got}), " and ")
			return &finding{expected: left.expected + " or " + right.expected, got: got}
		}
	}
	return nil
}

func (e evaluator) explainComparison(query *gojq.Query, input any) *finding {
	comparison := comparisons[query.Op]
	lefts, ok := e.values(query.Left, input)
	rights, _ := e.values(query.Right, input)
	if !ok || len(rights) != 1 {
		return nil
	}
	found := &finding{expected: show(rights[0]), got: "no value"}
	fails := func(left any) bool { return !slices.Contains(comparison.orders, jq.Compare(left, rights[0])) }
	if at := slices.IndexFunc(lefts, fails); at >= 0 {
		found.expected, found.got = trimCommonPrefix(found.expected, show(lefts[at]))
	}
	found.expected = comparison.words + found.expected
	return found
}

// trimCommonPrefix drops a long prefix that two texts share, so that truncating them does not hide the difference.
func trimCommonPrefix(a, b string) (string, string) {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if shared < maxShown/2 || max(len(a), len(b)) <= maxShown || a == b {
		return a, b
	}
	start := shared - maxShown/8
	for start > 0 && !utf8.RuneStart(a[start]) {
		start--
	}
	return "…" + a[start:], "…" + b[start:]
}

func (e evaluator) explainTerm(term *gojq.Term, input any) *finding {
	switch {
	case len(term.SuffixList) > 0:
	case term.Type == gojq.TermTypeQuery:
		return e.explain(term.Query, input)
	case term.Type == gojq.TermTypeFunc:
		return e.explainFunction(term.Func, input)
	}
	return nil
}

func (e evaluator) explainFunction(function *gojq.Func, input any) *finding {
	words := predicates[function.Name]
	args := function.Args
	switch {
	case function.Name == "not":
		return &finding{expected: "false or null", got: show(input)}
	case function.Name == "all" && len(args) == 1:
		elements, _ := input.([]any)
		return e.firstFailure(args[0], elements...)
	case function.Name == "all" && len(args) == 2:
		values, _ := e.values(args[0], input)
		return e.firstFailure(args[1], values...)
	case function.Name == "any" && len(args) == 1:
		return &finding{expected: "an element for which " + args[0].String(), got: show(input)}
	case function.Name == "any" && len(args) == 2:
		if values, ok := e.values(args[0], input); ok {
			return &finding{expected: "an element for which " + args[1].String(), got: show(values)}
		}
	case words != "" && (len(args) == 1 || function.Name != "IN"):
		if values, _ := e.values(args[0], input); len(values) == 1 {
			return &finding{expected: words + show(values[0]), got: show(input)}
		} else if len(values) > 1 {
			return &finding{expected: words + show(values), got: show(input)}
		}
	}
	return nil
}
