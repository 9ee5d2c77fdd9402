package proxy

import (
	"testing"

	"mcploupe/core/capture"
)

func TestTimeoutsStopWhileAnyMessageIsPaused(t *testing.T) {
	var pauses timeoutPauses
	stopped := 0
	pauses.use(func() func() {
		stopped++
		return func() { stopped-- }
	})
	for i, step := range []struct {
		kind     capture.Kind
		exchange int64
		want     int
	}{
		{capture.KindListener, 1, 0},
		{capture.KindHold, 1, 1},
		{capture.KindHold, 2, 2},
		{capture.KindListener, 1, 1},
		{capture.KindListener, 1, 1},
		{capture.KindListener, 2, 0},
	} {
		pauses.follow(capture.Record{Kind: step.kind, Exchange: step.exchange})
		if stopped != step.want {
			t.Errorf("after record %d there are %d pauses, want %d", i, stopped, step.want)
		}
	}
}
