//go:build linux

package main

import (
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/jezek/xgb/xproto"
)

// The parts of the window at its first size. They follow its layout.
var (
	toolsArea   = image.Rect(212, 145, 420, 500)
	titleArea   = image.Rect(450, 105, 700, 152)
	resultArea  = image.Rect(820, 225, 1250, 520)
	logArea     = image.Rect(212, 578, 870, 770)
	captureArea = image.Rect(212, 138, 870, 770)
)

const (
	fewTools = 20
	// landmarks is how many rows of a generated capture pass each of the filters.
	landmarks = 6
)

// load is how the bench server is started.
type load struct{ tools, size, burst int }

func (b *bench) serving(l load) []string {
	return []string{b.server, "-tools", strconv.Itoa(l.tools), "-size", strconv.Itoa(l.size), "-burst", strconv.Itoa(l.burst)}
}

// connected plays a scenario in a window that has listed the bench server's tools.
func (b *bench) connected(shot string, l load, play func(*window, figures) error) scenario {
	return func() (figures, error) {
		return b.inWindow(shot, append([]string{"--"}, b.serving(l)...), func(w *window) (figures, error) {
			listed, err := w.sinceLaunch(sight{area: toolsArea, least: 12, recorded: "inputSchema", count: l.tools})
			result := figures{took: listed.final, processor: listed.processor}
			if err == nil && play != nil {
				err = play(w, result)
			}
			return result, err
		})
	}
}

// search times the slowest of some keys, each of which changes the list.
func search(w *window, result figures) error {
	w.press(control, 'f')
	time.Sleep(quietFor)
	for _, key := range []xproto.Keysym{'4', '9', backspace, backspace, 'w', backspace, '7'} {
		shown, err := w.after(func() { w.press(key) }, sight{area: toolsArea, least: 12})
		if err != nil {
			return err
		}
		result[keystroke] = max(result[keystroke], shown.final)
	}
	return nil
}

// call selects a tool, and times its call alone.
func call(tool string, want sight) func(*window, figures) error {
	return func(w *window, result figures) error {
		_, err := w.after(func() {
			w.press(control, 'k')
			w.write(tool)
			w.press(enter)
		}, sight{area: titleArea, least: 1})
		if err != nil {
			return err
		}
		w.longestPing.Store(0)
		shown, err := w.after(func() { w.press(control, enter) }, want)
		result[took], result[processor] = shown.final, shown.processor
		return err
	}
}

func (b *bench) bigResult(tool string, size int) scenario {
	want := sight{area: resultArea, least: 12, recorded: "the end of the text", count: 1}
	return b.connected(fmt.Sprint(tool, "-", size), load{tools: fewTools, size: size}, call(tool, want))
}

func (b *bench) burst(count int) scenario {
	want := sight{area: logArea, least: 9, recorded: "processed item ", count: count}
	return b.connected(fmt.Sprint("burst-", count), load{tools: fewTools, burst: count}, call("burst", want))
}

// rest measures the processor time of a window that is left alone, with the caret in an entry.
func rest(w *window, result figures) error {
	w.press(control, 'f')
	if _, err := w.after(func() { w.write("big") }, sight{area: toolsArea, least: 1, most: 2}); err != nil {
		return err
	}
	w.pinging.Store(false)
	time.Sleep(time.Second)
	used, began := processorTime(w.app.PID()), time.Now()
	time.Sleep(5 * time.Second)
	result[processor], result[took] = (processorTime(w.app.PID()) - used).Seconds(), time.Since(began).Seconds()
	return nil
}

// openCapture measures a capture from its first rows to its last, and then two filters.
func (b *bench) openCapture(records int) (figures, error) {
	path, shot := filepath.Join(b.folder(), "session.jsonl"), fmt.Sprint("capture-", records)
	defer func() { _ = os.Remove(path) }()
	if output, err := exec.CommandContext(b.ctx, b.server, "-capture", path, "-records", strconv.Itoa(records)).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("cannot write the capture: %w: %s", err, output)
	}
	page, few := sight{area: captureArea, least: 25}, sight{area: captureArea, least: landmarks, most: landmarks}
	play := func(w *window) (figures, error) {
		opened, err := w.sinceLaunch(page)
		if err != nil {
			return nil, err
		}
		result := figures{took: opened.first, loaded: opened.rested, processor: opened.processor}
		filter := func(text string, want sight) (took float64) {
			if err == nil {
				w.press(control, 'e')
				var shown timing
				shown, err = w.after(func() { w.press(backspace); w.write(text) }, want)
				took = shown.final
			}
			return took
		}
		whole := w.digest(captureArea)
		err = w.shoot(shot + "-loaded")
		result[methodFilter] = filter("method:prompts", few)
		if filter("", page); err == nil && w.digest(captureArea) != whole {
			err = errors.New("the log differs after a filter, so it was taken for loaded too soon")
		}
		result[textFilter] = filter("deadlock", few)
		return result, err
	}
	return medians(b.runs, func() (figures, error) { return b.inWindow(shot, []string{"open", path}, play) })
}
