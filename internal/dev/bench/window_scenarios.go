//go:build linux

package main

import (
	"fmt"
	"image"
	"strconv"
	"time"
)

// The parts of the window at its first size. They follow its layout.
var (
	toolsArea   = image.Rect(212, 145, 420, 500)
	titleArea   = image.Rect(450, 105, 700, 152)
	resultArea  = image.Rect(820, 225, 1250, 520)
	logArea     = image.Rect(212, 578, 870, 770)
	captureArea = image.Rect(212, 138, 870, 770)
	// captureFiguresArea is within the columns of durations and sizes.
	captureFiguresArea = image.Rect(790, 200, 870, 740)
)

const (
	fewTools = 20
	// landmarks is how many rows of a generated capture pass each of the filters.
	landmarks = 6
)

// serverLoad is how the bench server is started.
type serverLoad struct{ tools, size, burst int }

func (b *bench) serverCommand(l serverLoad) []string {
	return []string{b.server, "-tools", strconv.Itoa(l.tools), "-size", strconv.Itoa(l.size), "-burst", strconv.Itoa(l.burst)}
}

// connected plays a scenario in a window that has listed the bench server's tools.
func (b *bench) connected(screenshotName string, l serverLoad, play func(*window, figures) error) scenario {
	return func() (figures, error) {
		return b.inWindow(screenshotName, append([]string{"--"}, b.serverCommand(l)...), func(w *window) (figures, error) {
			listed, err := w.sinceLaunch(expectation{area: toolsArea, minLines: 12, recorded: "inputSchema", count: l.tools})
			result := figures{took: listed.final, processor: listed.processor}
			if err == nil && play != nil {
				err = play(w, result)
			}
			return result, err
		})
	}
}

// search times the slowest of some keys, each of which changes the list.
func search(w *window, result figures) (err error) {
	w.press(control, 'f')
	time.Sleep(quietFor)
	result[keystroke], err = slowestKeystroke(w, toolsArea, 12, '4', '9', backspace, backspace, 'w', backspace, '7')
	return err
}

func selectTool(w *window, tool string) error {
	_, err := w.after(func() {
		w.press(control, 'k')
		w.write(tool)
		w.press(enter)
	}, expectation{area: titleArea, minLines: 1})
	return err
}

// call selects a tool, and times its call alone.
func call(tool string, want expectation) func(*window, figures) error {
	return func(w *window, result figures) error {
		if err := selectTool(w, tool); err != nil {
			return err
		}
		w.longestPing.Store(0)
		shown, err := w.after(func() { w.press(control, enter) }, want)
		result[took] = shown.final
		result[processor] = shown.processor
		return err
	}
}

func (b *bench) bigResult(tool string, size int) scenario {
	want := expectation{area: resultArea, minLines: 10, recorded: "the end of the text", count: 1}
	return b.connected(fmt.Sprint(tool, "-", size), serverLoad{tools: fewTools, size: size}, call(tool, want))
}

func (b *bench) burst(count int) scenario {
	want := expectation{area: logArea, minLines: 9, recorded: "processed item ", count: count}
	return b.connected(fmt.Sprint("burst-", count), serverLoad{tools: fewTools, burst: count}, call("burst", want))
}

func idleWithCaret(w *window, result figures) error {
	w.press(control, 'f')
	if _, err := w.after(func() { w.write("big") }, expectation{area: toolsArea, minLines: 1, maxLines: 2}); err != nil {
		return err
	}
	return idle(w, result)
}

// idle measures the processor time of a window that is left alone.
func idle(w *window, result figures) error {
	w.pinging.Store(false)
	time.Sleep(time.Second)
	used := processorTime(w.app.PID())
	began := time.Now()
	time.Sleep(5 * time.Second)
	result[processor] = (processorTime(w.app.PID()) - used).Seconds()
	result[took] = time.Since(began).Seconds()
	return nil
}
