package schema_test

import (
	"fmt"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"mcploupe/core/schema"
	"mcploupe/internal/dev/mcptest"
)

func TestCheckingAValueHasABudget(t *testing.T) {
	hoard := func() {
		time.Sleep(time.Second)
		held := make([]byte, 600<<20)
		time.Sleep(time.Second)
		runtime.KeepAlive(held)
	}
	for _, test := range []struct {
		step func()
		want string
	}{
		{func() { time.Sleep(9 * time.Second) }, "expected string"},
		{func() { time.Sleep(11 * time.Second) }, "not checked: the schema ran for longer than 10s"},
		{hoard, "not checked: the schema took more than 512 MiB"},
	} {
		validator := mcptest.Must(schema.Compile([]byte(`{"items":{"type":"string"}}`)))
		validator.BeforeFirstStep(test.step)
		mcptest.WithinBudget(t, 700<<20, func() {
			synctest.Test(t, func(t *testing.T) {
				mcptest.Contains(t, fmt.Sprint(validator.Validate([]byte(`[1]`))), test.want)
			})
		})
	}
}
