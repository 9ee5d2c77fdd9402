//go:build linux

package main

import (
	"errors"
	"image"
	"time"

	"github.com/jezek/xgb/xproto"
)

// fieldArea is the first row of the echo tool's field.
var fieldArea = image.Rect(450, 222, 790, 250)

const (
	// seed is doubled until it fills 5 MB.
	seed      = "the quick brown fox jumps over lazy dogs"
	doublings = 17
	twoFrames = 2.0 / 60
)

func editorRow(b *bench) error {
	ours, err := medians(b.runs, b.connected("editor", serverLoad{tools: fewTools}, typeInLargeText))
	if err != nil {
		return err
	}
	b.report.add(line{work: "a keystroke in 5 MB of text", unit: seconds, ours: ours[keystroke]})
	extra := ours[keystroke] - ours[baseline]
	b.report.add(line{work: "· more than in an empty field", unit: seconds, ours: extra, limit: twoFrames})
	return nil
}

func typeInLargeText(w *window, result figures) (err error) {
	// Echo is selected at first, but only going to it puts the caret in its field.
	if err := errors.Join(selectTool(w, "burst"), selectTool(w, "echo")); err != nil {
		return err
	}
	result[baseline], err = slowestKeystroke(w, fieldArea, 1, 'a', 'b', ' ', 'c', backspace, 'd', 'e')
	if err != nil {
		return err
	}
	fillField(w)
	filled := func() { w.press(control, home) }
	if _, err := w.after(filled, expectation{area: fieldArea, minLines: 1}); err != nil {
		return err
	}
	time.Sleep(quietFor)
	result[keystroke], err = slowestKeystroke(w, fieldArea, 1, 'a', 'b', ' ', 'c', backspace, 'd', 'e')
	if err != nil {
		return err
	}
	// The request has the text, and so has the answer.
	sent := expectation{area: resultArea, minLines: 12, recorded: seed, count: 2 << doublings}
	_, err = w.after(func() { w.press(control, enter) }, sent)
	return err
}

// fillField pauses between keys, since GLFW drops one that is pressed twice in a millisecond.
func fillField(w *window) {
	press := func(keys ...xproto.Keysym) {
		w.press(keys...)
		time.Sleep(10 * time.Millisecond)
	}
	press(control, 'a')
	for _, character := range seed {
		press(xproto.Keysym(character))
	}
	for range doublings {
		press(control, 'a')
		press(control, 'c')
		press(right)
		press(control, 'v')
	}
}

// slowestKeystroke times some keys, each of which changes an area.
func slowestKeystroke(w *window, area image.Rectangle, minLines int, keys ...xproto.Keysym) (slowest float64, err error) {
	for _, key := range keys {
		shown, err := w.after(func() { w.press(key) }, expectation{area: area, minLines: minLines})
		if err != nil {
			return 0, err
		}
		slowest = max(slowest, shown.final)
	}
	return slowest, nil
}
