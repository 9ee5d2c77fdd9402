package eventlog

import (
	"math"
	"slices"
	"sort"
	"time"

	"mcploupe/core/capture"
	"mcploupe/core/jsonrpc"
	"mcploupe/internal/base/chunked"
)

// packedRows keeps rows small and free of pointers, so that the garbage collector need not scan them.
type packedRows struct {
	rows       chunked.List[packedRow]
	more       chunked.List[morePosition]
	steps      chunked.List[packedStep]
	timings    chunked.List[httpTiming]
	labels     interned[label]
	stepLabels interned[stepLabel]
	texts      texts
}

// link is an index plus one, or zero for none. A row's further records and its steps are lists linked from last to first.
type link uint32

type packedRow struct {
	seq                   int64
	time                  instant
	duration              time.Duration
	position, size, label uint32
	name, id, summary     textRef
	more, steps, timing   link
	progress              float32
}

// label is the part of a row that many rows share. Its fields are exported for the index.
type label struct {
	Kind                              capture.Kind
	Dir                               capture.Direction
	Status                            Status
	Method, Client                    string
	Role                              jsonrpc.Kind
	HasFault, Changed, Paused, Traced bool
}

type morePosition struct {
	position uint32
	previous link
}

type packedStep struct {
	start, duration time.Duration
	position, label uint32
	remark          textRef
	previous        link
}

type stepLabel struct {
	Kind     capture.Kind
	Event    capture.Event
	Listener string
	Priority int
	Outcome  capture.Outcome
	Changed  bool
	Reason   capture.Reason
	Language string
	ByUser   bool
}

// instant is the nanoseconds since 1970. Its minimum stands for the zero time.
type instant int64

func instantOf(at time.Time) instant {
	const perSecond = int64(time.Second)
	switch seconds := at.Unix(); {
	case seconds <= math.MinInt64/perSecond:
		return math.MinInt64
	case seconds >= math.MaxInt64/perSecond:
		return math.MaxInt64
	}
	return instant(at.UnixNano())
}

func (i instant) time() time.Time {
	if i == math.MinInt64 {
		return time.Time{}
	}
	return time.Unix(0, int64(i))
}

func (p *packedRows) len() int { return p.rows.Len() }

// find returns the index of the row that an exchange began.
func (p *packedRows) find(exchange int64) (int, bool) {
	// Most exchanges are recent, so the search widens from the end.
	from, to := p.len(), p.len()
	for width := 1; from > 0 && p.rows.At(from-1).seq >= exchange; width *= 2 {
		from, to = max(0, from-width), from
	}
	index := from + sort.Search(to-from, func(i int) bool { return p.rows.At(from+i).seq >= exchange })
	return index, index < p.len() && p.rows.At(index).seq == exchange
}

// put stores a row, except its More and Steps. The index after the last adds a row.
func (p *packedRows) put(index int, row *Row) {
	if index == p.len() {
		p.rows.Append(packedRow{seq: row.Seq, time: instantOf(row.Time), position: uint32(row.Position)})
	}
	packed := p.rows.At(index)
	packed.duration = row.Duration
	packed.size = uint32(row.Size)
	packed.progress = row.Progress
	packed.label = p.labels.number(label{
		Kind: row.Kind, Dir: row.Dir, Status: row.Status, Method: row.Method, Role: row.Role, Client: row.Client,
		HasFault: row.HasFault, Changed: row.Changed, Paused: row.Paused, Traced: row.traced,
	})
	p.texts.put(&packed.name, row.Name)
	p.texts.put(&packed.id, row.ID)
	p.texts.put(&packed.summary, row.Summary)
}

func (p *packedRows) addMore(index int, position int64) {
	packed := p.rows.At(index)
	p.more.Append(morePosition{uint32(position), packed.more})
	packed.more = link(p.more.Len())
}

func (p *packedRows) setTiming(index int, timing httpTiming) {
	p.timings.Append(timing)
	p.rows.At(index).timing = link(p.timings.Len())
}

// rowFields returns a row without its More and Steps.
func (p *packedRows) rowFields(index int) Row {
	packed := p.rows.At(index)
	label := &p.labels.values[packed.label]
	return Row{
		Position: int64(packed.position), Seq: packed.seq, Time: packed.time.time(),
		Duration: packed.duration, Size: int64(packed.size), Progress: packed.progress, Client: label.Client,
		Name: p.texts.get(packed.name), ID: p.texts.get(packed.id), Summary: p.texts.get(packed.summary),
		Kind: label.Kind, Role: label.Role, Dir: label.Dir, Method: label.Method, Status: label.Status,
		HasFault: label.HasFault, Changed: label.Changed, Paused: label.Paused, traced: label.Traced,
	}
}

// row returns a whole row, as a copy.
func (p *packedRows) row(index int) Row {
	row := p.rowFields(index)
	row.More = p.appendMore(nil, index)
	row.Steps = p.appendSteps(nil, index)
	if at := p.rows.At(index).timing; at != 0 {
		row.timing = *p.timings.At(int(at - 1))
	}
	return row
}

func (p *packedRows) appendMore(positions []int64, index int) []int64 {
	for at := p.rows.At(index).more; at != 0; {
		more := p.more.At(int(at - 1))
		positions = append(positions, int64(more.position))
		at = more.previous
	}
	slices.Reverse(positions)
	return positions
}

func (p *packedRows) appendSteps(steps []Step, index int) []Step {
	for at := p.rows.At(index).steps; at != 0; {
		step, label := p.step(at)
		steps = append(steps, Step{
			Position: int64(step.position), Start: step.start, Duration: step.duration, Remark: p.texts.get(step.remark),
			Kind: label.Kind, Event: label.Event, Listener: label.Listener, Priority: label.Priority,
			Outcome: label.Outcome, Changed: label.Changed, Reason: label.Reason, Language: label.Language, ByUser: label.ByUser,
		})
		at = step.previous
	}
	slices.Reverse(steps)
	return steps
}

func (p *packedRows) step(at link) (*packedStep, *stepLabel) {
	step := p.steps.At(int(at - 1))
	return step, &p.stepLabels.values[step.label]
}

// putStep adds a step to a row. It replaces a step that was paused, and a listener's run extends its event.
func (p *packedRows) putStep(index int, step Step) {
	row := p.rows.At(index)
	packed := packedStep{
		start: step.Start, duration: step.Duration, position: uint32(step.Position), previous: row.steps,
		label: p.stepLabels.number(stepLabel{
			step.Kind, step.Event, step.Listener, step.Priority, step.Outcome, step.Changed, step.Reason, step.Language, step.ByUser,
		}),
	}
	p.texts.put(&packed.remark, step.Remark)
	for at := row.steps; at != 0; {
		earlier, label := p.step(at)
		if label.Kind == capture.KindHold {
			packed.previous = earlier.previous
		}
		if step.Kind != capture.KindListener {
			break
		}
		if label.Kind == capture.KindEvent {
			earlier.duration = step.Start + step.Duration - earlier.start
			break
		}
		at = earlier.previous
	}
	p.steps.Append(packed)
	row.steps = link(p.steps.Len())
}
