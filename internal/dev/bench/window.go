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
	// A run fails after patience, or once it has settled mostWrong times on the wrong thing.
	patience  = 3 * time.Minute
	mostWrong = 20
)

// sight is what an area must come to show.
type sight struct {
	area        image.Rectangle
	least, most int // lines of text
	// recorded, if set, must be in the capture exactly count times.
	recorded string
	count    int
}

// timing says when an area first had enough text, when it got its final content, and when the work behind it ended.
type timing struct{ first, final, rested, processor float64 }

// window is the real binary on a display of its own.
type window struct {
	*display
	b        *bench
	app      child
	home     string
	launched time.Time
}

// inWindow launches the app, plays a scenario in it, and adds the stall and the memory to its figures.
func (b *bench) inWindow(shot string, args []string, play func(*window) (figures, error)) (figures, error) {
	if err := b.build(&b.app, "mcploupe"); err != nil {
		return nil, err
	}
	if demand(os.Getpid()) == 0 {
		return nil, errors.New("this kernel has no /proc/PID/schedstat, which tells when the app is at rest")
	}
	d, err := b.newDisplay()
	if err != nil {
		return nil, err
	}
	defer d.close()
	w := &window{display: d, b: b, home: b.folder(), launched: time.Now()}
	defer func() { _ = os.RemoveAll(w.home) }()
	if w.app, err = b.start(os.Stderr, append(fresh(w.home), "DISPLAY="+d.name), append([]string{b.app}, args...)...); err != nil {
		return nil, err
	}
	defer w.app.end()
	defer w.app.Signal(syscall.SIGTERM)

	peak := watchMemory(func() []int { return []int{w.app.PID()} })
	result, err := play(w)
	highest, longest := peak(), time.Duration(d.longestPing.Load())
	if err == nil && longest == 0 {
		err = errors.New("the window answered no ping")
	}
	if err = errors.Join(err, w.shoot(shot)); err != nil {
		return nil, fmt.Errorf("%s: %w", shot, err)
	}
	result[stall], result[memory], result[resident] = longest.Seconds(), highest, sizeIn(procFile(w.app.PID(), "status"), "VmHWM")
	return result, nil
}

func (w *window) shoot(name string) error { return w.save(filepath.Join(w.b.shots, name+".png")) }

// sinceLaunch times the way from the launch to a sight.
func (w *window) sinceLaunch(want sight) (timing, error) {
	return w.await(want, w.launched, 0, w.digest(want.area))
}

// after times the way from a gesture to a sight.
func (w *window) after(gesture func(), want sight) (timing, error) {
	before, used, began := w.digest(want.area), processorTime(w.app.PID()), time.Now()
	gesture()
	return w.await(want, began, used, before)
}

// await watches an area until it has settled on the sight, which must differ from what was there before.
func (w *window) await(want sight, began time.Time, usedBefore time.Duration, before uint32) (t timing, err error) {
	last, lines, wrong := before, 0, 0
	activity := activity{pid: w.app.PID()}
	activity.restart()
	for err = errors.New("the area never settled"); time.Since(began) < patience && wrong < mostWrong; {
		select {
		case <-w.b.ctx.Done():
			return t, w.b.ctx.Err()
		case <-w.app.Exited():
			return t, errors.New("the app has exited")
		case <-time.After(2 * time.Millisecond):
		}
		if digest := w.digest(want.area); digest != last {
			t.final, t.processor = time.Since(began).Seconds(), (processorTime(w.app.PID()) - usedBefore).Seconds()
			if last, lines = digest, w.textLines(want.area); t.first == 0 && lines >= want.least {
				t.first = t.final
			}
			activity.restart()
		} else if activity.resting() {
			if err = w.check(want, last != before, lines); err == nil {
				t.rested = max(t.final, activity.lastBusy.Sub(began).Seconds())
				return t, nil
			}
			wrong++
			activity.restart()
		}
	}
	return t, err
}

func (w *window) check(want sight, changed bool, lines int) error {
	if !changed {
		return fmt.Errorf("the area %v did not change", want.area)
	}
	if lines < want.least || want.most > 0 && lines > want.most {
		return fmt.Errorf("the area %v has %d lines of text", want.area, lines)
	}
	if want.recorded == "" {
		return nil
	}
	return checkRecorded(w.home, want.recorded, want.count)
}

// checkRecorded checks how often the captures of a home folder have a text.
func checkRecorded(home, text string, want int) error {
	paths, _ := filepath.Glob(filepath.Join(home, "captures", "*.jsonl"))
	count := 0
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		count += bytes.Count(content, []byte(text))
	}
	if count != want {
		return fmt.Errorf("the capture has %q %d times, not %d", text, count, want)
	}
	return nil
}
