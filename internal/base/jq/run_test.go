package jq

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/itchyny/gojq"
)

func TestStepsThatCannotBeStoppedAreAbandoned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		stuck := gojq.WithFunction("stuck", 0, 0, func(input any, _ []any) any {
			<-release
			return input
		})
		compile := func(text string) *Program {
			query, _ := gojq.Parse(text)
			code, _ := gojq.Compile(query, stuck)
			return &Program{Query: query, code: code}
		}
		expect := func(ctx context.Context, program *Program, want string) {
			t.Helper()
			var last error
			for _, last = range program.Outputs(ctx, time.Second, nil) {
				continue
			}
			if !strings.Contains(fmt.Sprint(last), want) {
				t.Errorf("%s: error = %v, want %q", program.Query, last, want)
			}
		}

		first := compile("stuck")
		expect(t.Context(), first, "ran for longer than 1s")
		expect(t.Context(), first, "its last run is still in a step")
		expect(t.Context(), compile("1"), "<nil>")

		interrupted, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(time.Millisecond, interrupt)
		expect(interrupted, compile("stuck"), "canceled")

		for range maxAbandoned - 2 {
			expect(t.Context(), compile("stuck"), "ran for longer than 1s")
		}
		expect(t.Context(), compile("1"), "4 other expressions")

		close(release)
		synctest.Wait()
		expect(t.Context(), first, "<nil>")
	})
}
