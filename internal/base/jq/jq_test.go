package jq

import (
	"strings"
	"testing"
	"time"
)

func TestRunawaysAreStopped(t *testing.T) {
	for _, test := range []struct {
		text  string
		limit time.Duration
		want  string
	}{
		{`last(repeat(1))`, 20 * time.Millisecond, "ran for longer than 20ms"},
		{`[range(2000) | "x" * 1000000] | length`, time.Minute, "took more than 512 MiB of memory"},
	} {
		program, err := Compile(test.text)
		if err != nil {
			t.Fatal(err)
		}
		var last error
		for _, last = range program.Outputs(t.Context(), test.limit, nil) {
			continue
		}
		if last == nil || last.Error() != test.want {
			t.Errorf("%s: error = %v", test.text, last)
		}
	}
}

func TestLongExpressionsAreRefused(t *testing.T) {
	if _, err := Compile(strings.Repeat("[", maxText) + strings.Repeat("]", maxText)); err == nil || !strings.Contains(err.Error(), "limit of 64 KiB") {
		t.Errorf("error = %v", err)
	}
}
