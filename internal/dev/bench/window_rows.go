//go:build linux

package main

import "fmt"

func launchRow(b *bench) error {
	few := serverLoad{tools: fewTools}
	ours, theirs, err := b.both(b.connected("launch", few, nil), b.inspectorLists("launch", few))
	if err != nil {
		return err
	}
	b.report.add(timed("launch to a tool list", ours, theirs).faster(8))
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
	b.report.add(timed("launch to 5,000 tools", ours, theirs).faster(8))
	b.report.add(line{work: "· a keystroke in the search", unit: seconds, ours: ours[keystroke], limit: 0.05})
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

func captureRow(b *bench) error {
	ours, err := b.openCapture(1_000_000)
	if err != nil {
		return err
	}
	b.report.add(line{work: "1,000,000 records: launch to the first page", unit: seconds, ours: ours[took], limit: 0.5})
	b.report.add(line{work: "· until all are loaded", unit: seconds, ours: ours[loaded], note: "CPU " + seconds(ours[processor])})
	b.report.add(line{work: "· a filter by method", unit: seconds, ours: ours[methodFilter], limit: 1})
	b.report.add(line{work: "· a filter by text", unit: seconds, ours: ours[textFilter], limit: 1})
	b.report.addStallAndMemory(ours, nil)
	part, err := b.openCapture(100_000)
	if err != nil {
		return err
	}
	b.report.addScaling("100,000 records, loaded", ours[loaded], part[loaded])
	b.report.addScaling("100,000 records, filtered by text", ours[textFilter], part[textFilter])
	return nil
}

func idleRow(b *bench) error {
	ours, err := b.connected("idle", serverLoad{tools: fewTools}, idle)()
	if err == nil {
		share := ours[processor] / ours[took]
		b.report.add(line{work: "an idle window's share of a core", unit: percent, ours: share, limit: 0.02})
	}
	return err
}
