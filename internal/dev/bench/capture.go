//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strconv"
)

func captureRow(b *bench) error {
	if err := b.build(&b.app, "mcploupe"); err != nil {
		return err
	}
	firstApp, err := b.buildFirstRelease(".")
	if err != nil {
		return err
	}
	large, err := b.writeCapture(1_000_000)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(large) }()
	small, err := b.writeCapture(100_000)
	if err != nil {
		return err
	}
	var ours, first, launch, part figures
	for result, run := range map[*figures]scenario{
		&ours:   b.openCaptureTwice("capture", large),
		&first:  b.openCapture("capture-first-release", firstApp, large, b.newFolder()),
		&launch: b.connected("launch", serverLoad{tools: fewTools}, nil),
		&part:   b.openCaptureTwice("capture-tenth", small),
	} {
		*result, err = medians(b.runs, run)
		if err != nil {
			return err
		}
	}
	b.report.add(compared("1,000,000 records: launch to the first page", ours[took], "our launch", launch[took]).atMostTimes(1.2))
	b.report.add(compared("· until all are loaded", ours[loaded], firstRelease, first[loaded]).faster(3))
	b.report.add(compared("· on opening it again", ours[loadedAgain], firstRelease, first[loaded]).faster(10))
	b.report.add(compared("· a filter by method", ours[methodFilter], firstRelease, first[methodFilter]).within(1))
	b.report.add(compared("· a filter by text", ours[textFilter], firstRelease, first[textFilter]).faster(1.5))
	b.report.addStallAndMemory(ours, nil)
	b.report.addScaling("100,000 records, loaded", ours[loaded], part[loaded])
	b.report.addScaling("100,000 records, filtered by text", ours[textFilter], part[textFilter])
	return nil
}

func (b *bench) writeCapture(records int) (path string, err error) {
	path = filepath.Join(b.newFolder(), "session.jsonl")
	return path, b.runIn("", nil, b.server, "-capture", path, "-records", strconv.Itoa(records))
}

// openCapture measures a capture from its first rows to its last, and then two filters.
func (b *bench) openCapture(name, app, path, home string) scenario {
	return func() (figures, error) {
		return b.inProgram(name, []string{app, "open", path}, home, func(w *window) (figures, error) { return loadAndFilter(w, name) })
	}
}

// openCaptureTwice opens a capture with a new home folder, and again with the same.
func (b *bench) openCaptureTwice(name, path string) scenario {
	return func() (figures, error) {
		home := b.newFolder()
		defer func() { _ = os.RemoveAll(home) }()
		result, err := b.openCapture(name, b.app, path, home)()
		if err != nil {
			return nil, err
		}
		again, err := b.openCapture(name+"-again", b.app, path, home)()
		result[loadedAgain] = again[loaded]
		result[memory] = max(result[memory], again[memory])
		return result, err
	}
}

func loadAndFilter(w *window, screenshotName string) (figures, error) {
	// Only the capture's last page has no durations and sizes, since it is all stderr.
	lastPage := expectation{area: captureArea, minLines: 25, blank: captureFiguresArea}
	matches := expectation{area: captureArea, minLines: landmarks, maxLines: landmarks}
	opened, err := w.sinceLaunch(lastPage)
	if err != nil {
		return nil, err
	}
	if err := w.screenshot(screenshotName + "-loaded"); err != nil {
		return nil, err
	}
	byMethod, err := filterLog(w, "method:prompts", matches)
	if err != nil {
		return nil, err
	}
	if _, err := filterLog(w, "", lastPage); err != nil {
		return nil, err
	}
	byText, err := filterLog(w, "deadlock", matches)
	return figures{
		took: opened.first, loaded: opened.rested, processor: opened.processor,
		methodFilter: byMethod.final, textFilter: byText.final,
	}, err
}

// filterLog replaces the log's filter, and times the result.
func filterLog(w *window, text string, want expectation) (timing, error) {
	w.press(control, 'e')
	return w.after(func() {
		w.press(backspace)
		w.write(text)
	}, want)
}
