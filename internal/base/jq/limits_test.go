package jq_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/itchyny/gojq"

	"mcploupe/internal/base/jq"
	"mcploupe/internal/dev/mcptest"
)

func outputsOf(ctx context.Context, text string, input any) (outputs []any, err error) {
	for output, err := range mcptest.Must(jq.Compile(text)).Outputs(ctx, time.Minute, input) {
		if err != nil {
			return outputs, err
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}

func TestHugeValuesAreRefused(t *testing.T) {
	const (
		doubled = `reduce range(60) as $i ([1]; [.,.])`
		// Its long strings reach a limit after few parts, which keeps the test quick.
		wordy = `reduce range(60) as $i (["x" * 1e6]; [.,.])`
		parts = "made a value with more than 5 million parts"
		text  = "made a value with more than 128 MiB of text"
	)
	for expression, want := range map[string]string{
		doubled:                   parts,
		doubled + ` | tojson`:     parts,
		doubled + ` | . == .`:     parts,
		wordy + ` | {a: [. < .]}`: text,
		wordy + ` | "\(.)"`:       text,
		wordy + ` | @base64`:      text,
		wordy + ` | flatten`:      text,
		wordy + ` | sort`:         text,
		wordy + ` | error`:        text,
		wordy + ` | halt_error`:   text,
		`reduce range(60) as $i ({a: ("x" * 1e6)}; {a: ., b: .}) | . * .`: text,
		`.[500000000] = 1`:               parts,
		`.a[5e8] |= 1`:                   parts,
		`.[5e8] += 1`:                    parts,
		`setpath([4e6, 4e6]; 1)`:         parts,
		`pick(.[5e8])`:                   parts,
		`fromstream([[5e8], 1])`:         parts,
		`"x" * 2e9`:                      text,
		`"x" | . *= 2e9`:                 text,
		`[range(1e4)] | join("x" * 1e6)`: text,
		`reduce range(10001) as $i (1; [.]) | tojson`: "made a value nested deeper than 10000 levels",
	} {
		mcptest.WithinBudget(t, 64<<20, func() {
			_, err := outputsOf(t.Context(), expression, nil)
			mcptest.Equal(t, expression, fmt.Sprint(err), want)
		})
	}
}

func TestGuardsChangeNoResult(t *testing.T) {
	const input = `{"a":[3,1,2],"b":{"c":"x"},"n":1.10}`
	for _, text := range []string{
		`.a[1] = (7, 8)`, `.a[1:] = [0]`, `.a[] |= . + 1`, `.a[] |= empty`, `.x.y //= 1`, `.n *= (2, 3)`, `.b.c.d = 1`,
		`(1, 2) * (3, 5)`, `.b * {d: 1}`, `.b.c * 3`, `(1, 2) < (2, 1)`, `[.a[] | . == 2, . != 2, . <= 2, . > 2, . >= 2]`,
		`nan < nan, nan == nan, nan >= nan`, `"\(.a) \(.n)", @json "\(.b)", (.a | @csv, join("-", "+"))`,
		`setpath(["q"], ["r"]; 1, 2)`, `pick(.a[1])`, `fromstream(tostream)`, `del(.a[] | select(. == 1))`,
		`.a | sort, min, add, add(.[]), sort_by(-.), index(1), contains([1])`, `.. |= .`, `del(.a | min)`,
		`def tojson: 1; tojson`, `def f: 2; f * f`, `1 | (def f: 2; f == 2)`, `.a as [$x] | $x == 3`, `try error({}) catch .`,
	} {
		var want []any
		wantFailure := false
		for results := mcptest.Must(gojq.Parse(text)).Run(jq.Decode(input)); !wantFailure; {
			output, more := results.Next()
			if !more {
				break
			}
			_, wantFailure = output.(error)
			if !wantFailure {
				want = append(want, output)
			}
		}
		got, err := outputsOf(t.Context(), text, jq.Decode(input))
		mcptest.Equal(t, text, string(jq.Encode(got)), string(jq.Encode(want)))
		mcptest.Equal(t, text+" failed", err != nil, wantFailure)
	}
}
