//go:build linux

package main

import (
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

// firstRelease is the commit that some goals are measured against.
const firstRelease = "ae76bc2"

// What our figures are compared with.
const (
	theInspector   = "the Inspector"
	anEmptyWindow  = "an empty window"
	theServerAlone = "the server alone"
)

var emptyTextArea = image.Rect(0, 0, 400, 40)

// inEmptyWindow plays a scenario in the empty window, once that has shown its text.
func (b *bench) inEmptyWindow(play func(*window, figures) error) scenario {
	return func() (figures, error) {
		if err := b.build(&b.empty, "./internal/dev/bench/empty"); err != nil {
			return nil, err
		}
		return b.inProgram("empty", []string{b.empty}, b.newFolder(), func(w *window) (figures, error) {
			shown, err := w.sinceLaunch(expectation{area: emptyTextArea, minLines: 1})
			result := figures{took: shown.final}
			if err == nil && play != nil {
				err = play(w, result)
			}
			return result, err
		})
	}
}

func typeInEmptyWindow(w *window, result figures) (err error) {
	result[keystroke], err = slowestKeystroke(w, emptyTextArea, 1, 'a', 'b', 'c', 'd', 'e', 'f', 'g')
	return err
}

// buildFirstRelease builds a package of the first release from the repository's history.
func (b *bench) buildFirstRelease(pkg string) (program string, err error) {
	if b.firstSource == "" {
		folder := b.newFolder()
		archive := filepath.Join(folder, "source.tar")
		if err := b.runIn("", nil, "git", "archive", "--output", archive, firstRelease); err != nil {
			return "", err
		}
		if err := b.runIn(folder, nil, "tar", "-xf", archive); err != nil {
			return "", err
		}
		b.firstSource = folder
	}
	program = filepath.Join(b.newFolder(), "first-release")
	return program, b.runIn(b.firstSource, nil, "go", "build", "-o", program, pkg)
}

var listenerFigure = regexp.MustCompile(`with a capture *\| *([0-9.]+) µs`)

// firstReleaseListener runs the first release's own benchmark of a listener, which has the same method as ours.
func (b *bench) firstReleaseListener() (scenario, error) {
	program, err := b.buildFirstRelease("./internal/bench")
	return func() (figures, error) {
		command := exec.CommandContext(b.ctx, program, "-only", "listener", "-shots", b.shots)
		command.Dir = b.firstSource
		output, _ := command.CombinedOutput() // it also fails if it misses its goal
		found := listenerFigure.FindSubmatch(output)
		if found == nil {
			return nil, fmt.Errorf("%s gave no figure: %.300q", firstRelease, output)
		}
		microseconds, err := strconv.ParseFloat(string(found[1]), 64)
		return figures{took: microseconds / 1e6}, err
	}, err
}
