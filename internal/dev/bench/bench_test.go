//go:build linux

package main

import (
	"bufio"
	"image"
	"io"
	"strings"
	"testing"

	"mcploupe/internal/dev/mcptest"
)

func TestVerdicts(t *testing.T) {
	for name, test := range map[string]struct {
		line line
		want string
	}{
		"at the limit":       {line{ours: 2, limit: 2}, "met"},
		"past the limit":     {line{ours: 2.1, theirs: 100, limit: 2}, "MISSED"},
		"fast enough":        {line{ours: 1, theirs: 8, factor: 8}, "met"},
		"not fast enough":    {line{ours: 1, theirs: 7.9, factor: 8}, "MISSED"},
		"without their side": {line{ours: 1, factor: 8}, ""},
		"close enough":       {line{ours: 1.3, theirs: 1, allowance: 1.3}, "met"},
		"not close enough":   {line{ours: 1.4, theirs: 1, allowance: 1.3}, "MISSED"},
		"the other is met":   {line{ours: 2, theirs: 1, factor: 8, orOtherMet: true}, "not needed"},
		"without a goal":     {line{ours: 1, theirs: 2}, ""},
	} {
		test.line.unit = seconds
		_, verdict := test.line.judge()
		mcptest.Equal(t, name, verdict, test.want)
		r := report{out: io.Discard}
		r.add(test.line)
		mcptest.Equal(t, name+" fails the run", r.verdict() != nil, test.want == "MISSED")
	}
}

func TestMediansAreTakenOfEachFigure(t *testing.T) {
	runs := []figures{{took: 9, memory: 2}, {took: 1, memory: 3}, {took: 4, memory: 1}}
	got := mcptest.Must(medians(len(runs), func() (one figures, _ error) {
		one, runs = runs[0], runs[1:]
		return one, nil
	}))
	mcptest.Equal(t, "the medians", [2]float64{got[took], got[memory]}, [2]float64{4, 2})
	mcptest.Equal(t, "the median of an even number", median([]float64{4, 1, 2, 9}), 3.0)
}

func TestOnlyTextCountsAsLines(t *testing.T) {
	area := image.Rect(0, 0, 40, 60)
	s := screen{pixels: make([]byte, 4*40*60), stride: 4 * 40}
	paint := func(top, bottom, every int) {
		for y := top; y < bottom; y++ {
			for x := 0; x < area.Dx(); x += every {
				s.scanline(area, y)[4*x+1] = 200
			}
		}
	}
	empty := s.digest(area)
	paint(0, 20, 1) // a selection's background
	paint(22, 24, 3)
	mcptest.Equal(t, "the lines in a fill and a dotted rule", s.textLines(area), 0)
	paint(30, 39, 3)
	paint(45, 54, 4)
	mcptest.Equal(t, "the lines", s.textLines(area), 2)
	mcptest.Equal(t, "the digest has changed", s.digest(area) != empty, true)
}

func TestProcFilesAreRead(t *testing.T) {
	mcptest.Equal(t, "the parent", statField("7 (a) b (c) S 42 7 7", 4), 42)
	mcptest.Equal(t, "the parent of a process that has gone", statField("", 4), 0)
	mcptest.Equal(t, "the PSS", sizeIn("head\nSwapPss: 1 kB\nPss_Anon: 2 kB\nPss:    3 kB\n", "Pss"), 3072.0)
}

func TestAnErrorReplyIsNoRoundTrip(t *testing.T) {
	answering := func(reply string) *caller {
		return &caller{input: io.Discard, replies: bufio.NewReader(strings.NewReader(`{"method":"n"}` + "\n" + reply + "\n"))}
	}
	echoing := answering(`{"id":1,"result":"Echo: hello"}`)
	_, _, err := turns{count: 1, trips: 1}.interleave(echoing, answering(`{"id":1,"error":"refused"}`))
	if err == nil || !strings.Contains(err.Error(), "refused") {
		t.Error("the error is", err)
	}
}
