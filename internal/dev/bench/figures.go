//go:build linux

package main

import (
	"slices"
	"time"
)

// quantity names a figure.
type quantity int

// Times are in seconds, and memory in bytes.
const (
	took      quantity = iota
	gaveUp             // 1 if took is only the time limit
	processor          // the processor time spent during took
	stall
	memory   // the peak of the sampled PSS
	resident // the kernel's peak of RSS
	keystroke
	baseline // what another figure of the run is compared with
	loaded
	loadedAgain
	methodFilter
	textFilter
)

// figures is what one run measured.
type figures map[quantity]float64

type scenario func() (figures, error)

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// medians repeats a scenario, and returns the median of each figure. It stops early after a long run.
func medians(runs int, run scenario) (figures, error) {
	const long = 20 * time.Second
	all := map[quantity][]float64{}
	for range runs {
		began := time.Now()
		one, err := run()
		if err != nil {
			return nil, err
		}
		for name, value := range one {
			all[name] = append(all[name], value)
		}
		if time.Since(began) > long {
			break
		}
	}
	result := figures{}
	for name, values := range all {
		result[name] = median(values)
	}
	return result, nil
}
