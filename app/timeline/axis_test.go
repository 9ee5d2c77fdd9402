package timeline

import (
	"fmt"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mcploupe/core/capture"
	"mcploupe/internal/dev/mcptest"
)

// bars lists where each line lies on the axis.
func bars(timeline *Timeline) (text string) {
	timeline.LinesInView(0, timeline.Len()-1)
	for number := range timeline.Len() {
		line, _ := timeline.Line(number)
		start, duration := timeline.Span(line)
		text += fmt.Sprintf("%.2f-%.2f ", timeline.Axis.Fraction(start), timeline.Axis.Fraction(start.Add(duration)))
	}
	return text
}

// twoPeriods has two overlapping calls, a minute of nothing, and another call.
func twoPeriods(t *testing.T) *Timeline {
	r := recording{mcptest.NewCapture(t)}
	first := r.request(0, "a")
	second := r.request(25, "b")
	r.respond(50, first)
	r.respond(100, second)
	r.respond(60_200, r.request(60_100, "c"))
	return r.load(t, "")
}

func TestExchangesShareOneAxisWithItsIdleGapCollapsed(t *testing.T) {
	timeline := twoPeriods(t)
	mcptest.Equal(t, "the bars", bars(timeline), "0.00-0.24 0.12-0.48 0.51-0.98 ")
	ruler := timeline.Axis.Ruler(5)
	mcptest.Equal(t, "the gaps", len(ruler.Gaps), 1)
	mcptest.Equal(t, "the idle time", ruler.Gaps[0].Idle, time.Minute)
	mcptest.Equal(t, "the second label", ruler.Ticks[1].Label, "+50 ms")
	mcptest.Equal(t, "the label after the gap", ruler.Ticks[3].Label, at(60_100).Local().Format(time.TimeOnly))
	mcptest.Equal(t, "the activity", fmt.Sprint(timeline.Activity(timeline.Overview(), 2)), "[{2 0} {1 0}]")
}

func TestZoomingAndPanningStayWithinTheCapture(t *testing.T) {
	timeline := twoPeriods(t)
	rapid.Check(t, func(t *rapid.T) {
		timeline.Axis = timeline.Overview()
		for range 10 {
			timeline.Zoom(rapid.Float64Range(0.01, 10).Draw(t, "factor"), rapid.Float64Range(0, 1).Draw(t, "anchor"))
			timeline.Pan(rapid.Float64Range(-3, 3).Draw(t, "pan"))
			axis := timeline.Axis
			if axis.Time(0).Before(at(0)) || axis.Time(1).After(at(60_210)) || len(axis.Ruler(5).Ticks) > 8 {
				t.Fatalf("it shows %v to %v, with %+v", axis.Time(0), axis.Time(1), axis.Ruler(5))
			}
			if back := axis.Fraction(axis.Time(0.3)); math.Abs(back-0.3) > 0.001 {
				t.Fatalf("0.3 became %v", back)
			}
		}
	})
}

func TestZoomKeepsItsAnchorAndCanShowOneExchange(t *testing.T) {
	timeline := twoPeriods(t)
	timeline.Zoom(0.25, timeline.Overview().Fraction(at(25)))
	mcptest.Equal(t, "the second bar's start", fmt.Sprintf("%.2f", timeline.Axis.Fraction(at(25))), "0.12")
	line, _ := timeline.Line(1)
	timeline.ZoomToExchange(line.Row)
	mcptest.Contains(t, bars(timeline), " 0.00-0.98 ")
}

func TestSortingByDuration(t *testing.T) {
	timeline := twoPeriods(t)
	timeline.SetOrder(timeline.log.Exchanges.SlowestFirst())
	mcptest.Equal(t, "the lines", titles(timeline), "c b a")
	_, number, _ := timeline.Find(Place{Exchange: 1, Step: Whole})
	mcptest.Equal(t, "the line of the first exchange", number, 2)
}

func TestUnfinishedExchangesLastAsLongAsIsKnown(t *testing.T) {
	r := recording{mcptest.NewCapture(t)}
	r.request(0, "died")
	r.add(3000, 0, capture.Record{Kind: capture.KindDisconnect})
	paused := r.request(4000, "paused")
	r.add(4050, paused, capture.Record{Kind: capture.KindHold, Event: capture.EventRequest, Listener: "stop"})
	timeline := r.load(t, "")
	durations := func() (all []time.Duration) {
		for number := range timeline.Len() {
			line, _ := timeline.Line(number)
			_, duration := timeline.Span(line)
			all = append(all, duration)
		}
		return all
	}
	mcptest.Equal(t, "in a file", fmt.Sprint(durations()), "[3s 50ms 0s]")
	timeline.Clock = func() time.Time { return at(4200) }
	mcptest.Equal(t, "live", fmt.Sprint(durations()), "[3s 200ms 150ms]")
}
