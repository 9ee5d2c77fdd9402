//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const (
	// A run fails after timeLimit, or once the screen has settled maxMismatches times on the wrong content.
	timeLimit     = 3 * time.Minute
	maxMismatches = 20
)

// expectation is what an area of the screen must come to show.
type expectation struct {
	area               image.Rectangle
	minLines, maxLines int
	// blank, if set, is a part of the area that must have no text.
	blank image.Rectangle
	// recorded, if set, must be in the capture exactly count times.
	recorded string
	count    int
}

// timing is in seconds from the start of a gesture.
type timing struct {
	first     float64 // the area first had enough text
	final     float64 // it got its final content
	rested    float64 // the process became idle
	processor float64 // the processor time used until final
}

// window is the real binary on a display of its own.
type window struct {
	*display
	b        *bench
	app      child
	home     string
	launched time.Time
}

// inWindow plays a scenario in the app, with a new home folder.
func (b *bench) inWindow(screenshotName string, args []string, play func(*window) (figures, error)) (figures, error) {
	if err := b.build(&b.app, "mcploupe"); err != nil {
		return nil, err
	}
	home := b.newFolder()
	defer func() { _ = os.RemoveAll(home) }()
	return b.inProgram(screenshotName, append([]string{b.app}, args...), home, play)
}

// inProgram launches a program, plays a scenario in its window, and adds the stall and the memory to its figures.
func (b *bench) inProgram(screenshotName string, command []string, home string, play func(*window) (figures, error)) (figures, error) {
	if busyTime(os.Getpid()) == 0 {
		return nil, errors.New("this kernel has no /proc/PID/schedstat, which tells when the app is at rest")
	}
	d, err := b.newDisplay()
	if err != nil {
		return nil, err
	}
	defer d.close()
	w := &window{display: d, b: b, home: home, launched: time.Now()}
	env := append(cleanEnv(w.home), "DISPLAY="+d.name)
	w.app, err = b.start(os.Stderr, env, command...)
	if err != nil {
		return nil, err
	}
	defer w.app.stop()
	defer w.app.Signal(syscall.SIGTERM)

	peak := watchMemory(func() []int { return []int{w.app.PID()} })
	result, err := play(w)
	highest := peak()
	longest := time.Duration(d.longestPing.Load())
	if err == nil && longest == 0 {
		err = errors.New("the window answered no ping")
	}
	err = errors.Join(err, w.screenshot(screenshotName))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", screenshotName, err)
	}
	result[stall] = longest.Seconds()
	result[memory] = highest
	result[resident] = sizeIn(procFile(w.app.PID(), "status"), "VmHWM")
	return result, nil
}

func (w *window) screenshot(name string) error { return w.save(filepath.Join(w.b.shots, name+".png")) }

// sinceLaunch measures the time from the launch until an expectation is met.
func (w *window) sinceLaunch(want expectation) (timing, error) {
	return w.await(want, w.launched, 0, w.digest(want.area))
}

// after measures the time from a gesture until an expectation is met.
func (w *window) after(gesture func(), want expectation) (timing, error) {
	before := w.digest(want.area)
	used := processorTime(w.app.PID())
	began := time.Now()
	gesture()
	return w.await(want, began, used, before)
}

// await watches an area until it has settled as expected. Its content must differ from the digest before.
func (w *window) await(want expectation, began time.Time, usedBefore time.Duration, before uint32) (t timing, err error) {
	last := before
	var lines, mismatches int
	activity := activity{pid: w.app.PID()}
	activity.restart()
	err = errors.New("the area never settled")
	for time.Since(began) < timeLimit && mismatches < maxMismatches {
		select {
		case <-w.b.ctx.Done():
			return t, w.b.ctx.Err()
		case <-w.app.Exited():
			return t, errors.New("the app has exited")
		case <-time.After(2 * time.Millisecond):
		}
		if digest := w.digest(want.area); digest != last {
			t.final = time.Since(began).Seconds()
			t.processor = (processorTime(w.app.PID()) - usedBefore).Seconds()
			last = digest
			lines = w.textLines(want.area)
			if t.first == 0 && lines >= want.minLines {
				t.first = t.final
			}
			activity.restart()
			continue
		}
		activity.sample()
		if !activity.resting() {
			continue
		}
		err = w.check(want, last != before, lines)
		if err == nil {
			t.rested = max(t.final, activity.lastBusy.Sub(began).Seconds())
			return t, nil
		}
		mismatches++
		activity.restart()
	}
	return t, err
}

func (w *window) check(want expectation, changed bool, lines int) error {
	if !changed {
		return fmt.Errorf("the area %v did not change", want.area)
	}
	if lines < want.minLines || want.maxLines > 0 && lines > want.maxLines {
		return fmt.Errorf("the area %v has %d lines of text", want.area, lines)
	}
	if w.textLines(want.blank) > 0 {
		return fmt.Errorf("the area %v is not blank", want.blank)
	}
	if want.recorded == "" {
		return nil
	}
	return checkRecorded(w.home, want.recorded, want.count)
}

// checkRecorded checks how often the captures of a home folder have a text.
func checkRecorded(home, text string, want int) error {
	count, err := countRecorded(home, text)
	if err != nil {
		return err
	}
	if count != want {
		return fmt.Errorf("the capture has %q %d times, not %d", text, count, want)
	}
	return nil
}

// countRecorded counts a text in the captures of a home folder.
func countRecorded(home, text string) (int, error) {
	paths, _ := filepath.Glob(filepath.Join(home, "captures", "*.jsonl"))
	count := 0
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		count += bytes.Count(content, []byte(text))
	}
	return count, nil
}
