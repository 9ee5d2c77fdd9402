package timeline

import (
	"math"
	"strconv"
	"time"

	"mcploupe/app/eventlog"
)

// maxRulerPeriods is the most periods that a ruler shows one by one.
const maxRulerPeriods = 60

// Ruler is the marks on an axis. Their places are fractions of its width.
type Ruler struct {
	Ticks []Tick
	Gaps  []Gap
}

// Tick is a labeled time: a time of day, or how far into its period it is.
type Tick struct {
	At    float64
	Label string
}

// Gap is idle time that is collapsed.
type Gap struct {
	From, To float64
	Idle     time.Duration
}

// Ruler returns the marks for an axis that has room for some number of labels.
func (a Axis) Ruler(labels int) Ruler {
	var ruler Ruler
	if a.log.Periods() == 0 || labels < 1 {
		return ruler
	}
	first := a.periodAtPosition(a.from)
	last := a.periodAtPosition(a.from + a.span)
	if last-first >= maxRulerPeriods {
		for i := range labels {
			fraction := float64(i) / float64(labels)
			ruler.Ticks = append(ruler.Ticks, Tick{fraction, a.Time(fraction).Local().Format(time.TimeOnly)})
		}
		return ruler
	}
	step := roundStep(a.span / float64(labels))
	for index := first; index <= last; index++ {
		period := a.log.Period(index)
		end := a.from + a.span
		if index+1 < a.log.Periods() {
			next := a.log.Period(index + 1).Start
			end = min(end, a.position(period.End))
			ruler.Gaps = append(ruler.Gaps, Gap{a.Fraction(period.End), a.Fraction(next), next.Sub(period.End)})
		}
		ruler.Ticks = append(ruler.Ticks, a.ticks(period, a.periodStart(index), end, step)...)
	}
	return ruler
}

// ticks marks a period from its start, or from the axis's left edge, up to a position.
func (a Axis) ticks(period eventlog.Period, start, end, step float64) []Tick {
	var ticks []Tick
	for count := math.Ceil(max(0, a.from-start) / step); start+count*step <= end; count++ {
		label := offsetLabel(count*step, step)
		if count == 0 {
			label = period.Start.Local().Format(time.TimeOnly)
		}
		ticks = append(ticks, Tick{(start + count*step - a.from) / a.span, label})
	}
	return ticks
}

// roundStep rounds up to 1, 2 or 5 times a power of ten.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*power >= least {
			return multiple * power
		}
	}
	return 10 * power
}

// offsetLabel has as many decimals as it takes to tell one step from the next.
func offsetLabel(offset, step float64) string {
	unit := float64(time.Millisecond)
	name := " ms"
	if offset >= float64(time.Second) {
		unit = float64(time.Second)
		name = " s"
	}
	decimals := max(0, math.Ceil(math.Log10(unit/step)-1e-9))
	return "+" + strconv.FormatFloat(offset/unit, 'f', int(decimals), 64) + name
}
