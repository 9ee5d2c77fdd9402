//go:build linux

package main

import "fmt"

func launchRow(b *bench) error {
	few := serverLoad{tools: fewTools}
	// A launch is short, so each run of ours and of the empty window is a median too.
	repeated := func(run scenario) scenario {
		return func() (figures, error) { return medians(3, run) }
	}
	ours, theirs, err := b.both(repeated(b.connected("launch", few, nil)), b.inspectorLists("launch", few))
	if err != nil {
		return err
	}
	empty, err := medians(b.runs, repeated(b.inEmptyWindow(nil)))
	if err != nil {
		return err
	}
	b.report.addEither(
		timed("launch to a tool list", ours, theirs).faster(12),
		compared("· or", ours[took], anEmptyWindow, empty[took]).atMostTimes(1.3),
	)
	b.report.add(line{
		work: "· memory beside the Inspector's", unit: megabytes, ours: ours[memory], theirs: theirs[memory], factor: 4,
	})
	b.report.addStallAndMemory(ours, theirs)
	return nil
}

func toolsRow(b *bench) error {
	many := serverLoad{tools: 5000}
	ours, theirs, err := b.both(b.connected("tools-5000", many, search), b.inspectorLists("tools-5000", many))
	if err != nil {
		return err
	}
	empty, err := medians(b.runs, b.inEmptyWindow(typeInEmptyWindow))
	if err != nil {
		return err
	}
	b.report.add(timed("launch to 5,000 tools", ours, theirs).faster(8))
	b.report.add(compared("· a keystroke in the search", ours[keystroke], anEmptyWindow, empty[keystroke]).atMostTimes(1.3))
	b.report.addStallAndMemory(ours, theirs)
	return b.compareWithTenth("500 tools", ours, b.connected("tools-500", serverLoad{tools: 500}, nil))
}

// compareWithTenth reports a scenario's time against that of a tenth of its work.
func (b *bench) compareWithTenth(name string, whole figures, run scenario) error {
	part, err := medians(b.runs, run)
	if err == nil {
		b.report.addScaling(name, whole[took], part[took])
	}
	return err
}

func bigRow(tool string) func(*bench) error {
	const size = 10_000_000
	return func(b *bench) error {
		inspector := b.inspectorCalls(tool, serverLoad{tools: fewTools, size: size}, "get_invoice_1")
		ours, theirs, err := b.both(b.bigResult(tool, size), inspector)
		if err != nil {
			return err
		}
		b.report.add(timed("a 10 MB result of "+tool, ours, theirs).faster(20))
		b.report.addStallAndMemory(ours, theirs)
		return b.compareWithTenth("1 MB", ours, b.bigResult(tool, size/10))
	}
}

func burstRow(b *bench) error {
	ours, err := medians(b.runs, b.burst(200_000))
	if err != nil {
		return err
	}
	b.report.add(timed("200,000 notifications, none dropped", ours, nil).within(2))
	b.report.addStallAndMemory(ours, nil)
	if err := b.compareWithTenth("20,000 notifications", ours, b.burst(20_000)); err != nil || b.oursOnly {
		return err
	}
	for _, count := range []int{300, 1000} {
		inspector := b.inspectorCalls("burst", serverLoad{tools: fewTools, burst: count}, fmt.Sprint("sent ", count))
		ours, theirs, err := b.both(b.burst(count), inspector)
		if err != nil {
			return err
		}
		b.report.add(timed(fmt.Sprint(count, " notifications"), ours, theirs))
	}
	return nil
}

func idleRow(b *bench) error {
	ours, err := medians(b.runs, b.connected("idle", serverLoad{tools: fewTools}, idleWithCaret))
	if err != nil {
		return err
	}
	empty, err := medians(b.runs, b.inEmptyWindow(idle))
	if err != nil {
		return err
	}
	b.report.add(line{
		work: "an idle window's share of a core", unit: percent, ours: ours[processor] / ours[took],
		against: anEmptyWindow, theirs: empty[processor] / empty[took], allowance: 1.2,
	})
	return nil
}
