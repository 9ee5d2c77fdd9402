package jq_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"mcploupe/internal/base/jq"
	"mcploupe/internal/dev/mcptest"
)

func TestNumbersCompareExactly(t *testing.T) {
	input := jq.Decode(`{"short":0.1,"long":0.10000000000000001,"padded":1.10,"big":9007199254740993,"huge":1e999999999}`)
	for _, expression := range []string{
		`.short == 0.1 and .short != 0.10000000000000001 and .short < .long`,
		`.long == 0.10000000000000001 and .long == .10000000000000001 and .long != 0.1 and -.long < -0.1`,
		`-.long == -0.10000000000000001`,
		`.padded == 1.1 and .padded == 11e-1 and 0 == -0.0 and 100 == 1e2`,
		`.big == 9007199254740993.0 and .big != 9007199254740992.0 and .big > 9007199254740992.5`,
		`1e23 == 100000000000000000000000 and pow(2; 64) == 18446744073709551616`,
		`.huge > 1e999999998 and .huge < infinite and 1e-999 > 0`,
		`[{a: .long}] != [{a: 0.1}] and [{a: .padded}] == [{a: 1.1}]`,
		`(.long | IN(0.1) | not) and IN(.padded; 1, 1.1)`,
		`(contains({long: 0.1}) | not) and contains({padded: 1.1}) and ([0.1] | inside([0.10000000000000001]) | not)`,
		`("0.10000000000000001" | tonumber) == .long and ("1.5" | tonumber) == 1.5`,
		`.short + 0.4 == 0.5 and nan < 0 and nan != nan`,
	} {
		var outputs []any
		for output, err := range mcptest.Must(jq.Compile(expression)).Outputs(t.Context(), time.Minute, input) {
			outputs = append(outputs, output, err)
		}
		mcptest.Equal(t, expression, fmt.Sprint(outputs), "[true <nil>]")
	}
}

func TestCompileOpenFindsTheFreeVariables(t *testing.T) {
	_, names, err := jq.CompileOpen(`. as $own | {$a, b: "\($b) $text", c: $own, d: $a}`)
	mcptest.Equal(t, "the names", fmt.Sprint(names, err), "[a b] <nil>")

	var many []string
	for i := range 101 {
		many = append(many, fmt.Sprint("$v", i))
	}
	_, _, err = jq.CompileOpen(strings.Join(many, ","))
	mcptest.Contains(t, err.Error(), "100 variables")
}
