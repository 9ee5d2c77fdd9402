//go:build linux

package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// procFile returns a file of /proc, or "" if the process has gone.
func procFile(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(text)
}

// sizeIn returns the bytes of a line such as "Pss:  1024 kB".
func sizeIn(text, name string) (kilobytes float64) {
	_, rest, _ := strings.Cut(text, "\n"+name+":")
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes * 1024
}

// statField returns a field of /proc/PID/stat, numbered as in proc(5).
func statField(stat string, number int) int {
	fields := strings.Fields(stat[strings.LastIndex(stat, ")")+1:])
	if len(fields) <= number-3 {
		return 0
	}
	value, _ := strconv.Atoi(fields[number-3])
	return value
}

// schedulerTimes adds up how long a process's threads have run, and have waited for a core.
func schedulerTimes(pid int) (ran, waited time.Duration) {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	for _, thread := range threads {
		var threadRan, threadWaited time.Duration
		_, _ = fmt.Sscan(procFile(pid, "task/"+thread.Name()+"/schedstat"), &threadRan, &threadWaited)
		ran += threadRan
		waited += threadWaited
	}
	return ran, waited
}

func processorTime(pid int) time.Duration {
	ran, _ := schedulerTimes(pid)
	return ran
}

// busyTime, unlike processorTime, tells a busy process from a resting one on a loaded machine.
func busyTime(pid int) time.Duration {
	ran, waited := schedulerTimes(pid)
	return ran + waited
}

// descendants returns all the processes under this one, except those that run one program.
func descendants(except string) []int {
	entries, _ := os.ReadDir("/proc")
	children := map[int][]int{}
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && !strings.HasPrefix(procFile(pid, "cmdline"), except+"\x00") {
			parent := statField(procFile(pid, "stat"), 4)
			children[parent] = append(children[parent], pid)
		}
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

// watchMemory samples the summed PSS of some processes until peak is called. Call peak exactly once.
func watchMemory(pids func() []int) (peak func() float64) {
	sample := func() (sum float64) {
		for _, pid := range pids() {
			sum += sizeIn(procFile(pid, "smaps_rollup"), "Pss")
		}
		return sum
	}
	stop := make(chan struct{})
	result := make(chan float64)
	go func() {
		for highest := 0.0; ; {
			began := time.Now()
			highest = max(highest, sample())
			select {
			case <-stop:
				result <- max(highest, sample())
				return
			case <-time.After(min(max(50*time.Millisecond, 20*time.Since(began)), time.Second)): // a sample is costly
			}
		}
	}()
	return func() float64 {
		close(stop)
		return <-result
	}
}
