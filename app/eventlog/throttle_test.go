package eventlog

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAFloodIsReportedOnceAnIntervalAndAtItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reports := 0
		updates := &throttle{notify: func() { reports++ }, interval: floodInterval}
		for read := range int64(5) {
			updates.changed(read)
		}
		if reports != 5 || updates.pending != nil {
			t.Fatalf("5 records were reported %d times", reports)
		}
		for read := int64(2000); read < 200_000; read += 2000 {
			time.Sleep(floodInterval / 40)
			updates.changed(read)
		}
		if reports != 5+2 || updates.pending == nil {
			t.Errorf("a flood of 2.5 intervals was reported %d times; its end is pending: %v", reports-5, updates.pending != nil)
		}
	})
}
