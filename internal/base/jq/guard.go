package jq

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/itchyny/gojq"
)

// gojq can be stopped only between steps, and a built-in function is one step however long it takes.
// So the functions and operators that can fill the memory are replaced by ones that check sizes first.

// wholeValueFunctions walk all of their input.
var wholeValueFunctions = strings.Fields(`
	tojson tostring format(f) _tohtml _touri _tourid _tocsv _totsv _tosh _tobase64 _tobase64d
	add add(f) flatten flatten(f) transpose contains(f) inside(f) indices(f) index(f) rindex(f)
	sort sort_by(f) group_by(f) unique unique_by(f) min min_by(f) max max_by(f)`)

// otherGuards are written by hand. gojq compiles |= to _modify, and *= to _modify with _multiply.
const otherGuards = `
	def _check_paths(p): reduce path(p) as $path (.; _check_path($path));
	def _plain_assign(p; f): p = f;
	def _assign(p; f): _check_paths(p) | _plain_assign(p; f);
	def _plain_modify(p; f): p |= f;
	def _modify(p; f): _check_paths(p) | _plain_modify(p; f);
	def _plain_pick(p): pick(p);
	def pick(p): _check_paths(p) | _plain_pick(p);
	def _plain_setpath(p; f): setpath(p; f);
	def setpath(p; f): _plain_setpath(p | _check_path(.); f);
	def _plain_fromstream(f): fromstream(f);
	def fromstream(f): _plain_fromstream(f | _check_path(.[0]));
	def _plain_join(f): join(f);
	def join($separator): _check_join($separator) | _plain_join($separator);
	def _multiply(l; r): r as $r | l as $l | _check_product($l; $r) | $l * $r;`

// guardedOperators names the function that takes the place of each operator.
var guardedOperators = map[gojq.Operator]string{
	gojq.OpAssign: "_assign",
	gojq.OpMul:    "_multiply",
	gojq.OpEq:     "_checked_eq",
	gojq.OpNe:     "_checked_ne",
	gojq.OpLt:     "_checked_lt",
	gojq.OpLe:     "_checked_le",
	gojq.OpGt:     "_checked_gt",
	gojq.OpGe:     "_checked_ge",
}

var guardFunctions = []gojq.CompilerOption{
	checker("_check_size", 0, func(input any, _ []any) error { return checkSize(input) }),
	checker("_check_path", 1, func(_ any, args []any) error { return checkPath(args[0]) }),
	checker("_check_join", 1, func(input any, args []any) error { return checkJoin(input, args[0]) }),
	checker("_check_product", 2, func(_ any, args []any) error { return checkProduct(args[0], args[1]) }),
	comparison(gojq.OpEq, 0),
	comparison(gojq.OpNe, -1, 1),
	comparison(gojq.OpLt, -1),
	comparison(gojq.OpLe, -1, 0),
	comparison(gojq.OpGt, 1),
	comparison(gojq.OpGe, 0, 1),
}

// checker defines a function that fails, or else gives its input.
func checker(name string, arity int, check func(input any, args []any) error) gojq.CompilerOption {
	return gojq.WithFunction(name, arity, arity, func(input any, args []any) any {
		if err := check(input, args); err != nil {
			return err
		}
		return input
	})
}

// comparison defines a function that is true if Compare gives one of the orders.
func comparison(operator gojq.Operator, orders ...int) gojq.CompilerOption {
	return gojq.WithFunction(guardedOperators[operator], 2, 2, func(_ any, args []any) any {
		if err := checkEither(args[0], args[1]); err != nil {
			return err
		}
		return slices.Contains(orders, Compare(args[0], args[1]))
	})
}

// guardDefinitions hide the built-in functions of the same names.
var guardDefinitions = sync.OnceValues(func() (*gojq.Query, error) {
	var text strings.Builder
	for _, call := range wholeValueFunctions {
		fmt.Fprintf(&text, "def _plain_%[1]s: %[1]s; def %[1]s: _check_size | _plain_%[1]s;", call)
	}
	return gojq.Parse(text.String() + otherGuards + exactDefinitions + ".")
})

// compileGuarded parses the text for itself, since it changes the syntax tree.
func compileGuarded(text string, variables []string) (*gojq.Code, error) {
	query, err := gojq.Parse(text)
	if err != nil {
		return nil, err
	}
	guards, err := guardDefinitions()
	if err != nil {
		return nil, err
	}
	replaceOperators(reflect.ValueOf(query))
	query.FuncDefs = slices.Concat(guards.FuncDefs, query.FuncDefs)
	return gojq.Compile(query, append(slices.Concat(guardFunctions, exactFunctions), gojq.WithVariables(variables))...)
}

// replaceOperators turns each guarded operator into a call, and keeps literals exact. gojq has no visitor for its syntax tree.
func replaceOperators(node reflect.Value) {
	switch node.Kind() {
	case reflect.Slice:
		for i := range node.Len() {
			replaceOperators(node.Index(i))
		}
	case reflect.Struct:
		for i := range node.NumField() {
			replaceOperators(node.Field(i))
		}
	case reflect.Pointer:
		replaceOperators(node.Elem())
		if term, _ := node.Interface().(*gojq.Term); term != nil {
			keepDigits(term)
		}
		query, _ := node.Interface().(*gojq.Query)
		if query != nil && guardedOperators[query.Op] != "" {
			call := &gojq.Func{Name: guardedOperators[query.Op], Args: []*gojq.Query{query.Left, query.Right}}
			query.Term = &gojq.Term{Type: gojq.TermTypeFunc, Func: call}
			query.Left, query.Op, query.Right = nil, 0, nil
		}
	default:
	}
}
