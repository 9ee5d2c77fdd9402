package eventlog

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAFloodIsToldOnceAPeriodAndAtItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		told := 0
		n := &news{tell: func() { told++ }}
		for read := range int64(5) {
			n.changed(read)
		}
		if told != 5 || n.due != nil {
			t.Fatalf("5 records were told %d times", told)
		}
		for read := int64(2000); read < 200_000; read += 2000 {
			time.Sleep(floodPeriod / 40)
			n.changed(read)
		}
		if told != 5+2 || n.due == nil {
			t.Errorf("a flood of two and a half periods was told %d times; its end is due: %v", told-5, n.due != nil)
		}
	})
}
