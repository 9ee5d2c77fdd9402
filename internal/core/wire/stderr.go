package wire

import (
	"regexp"
	"slices"
	"strings"

	"mcploupe/internal/base/human"
)

const (
	// stderrSearched is how many of the last lines are searched for the reason of an exit.
	stderrSearched = 2000
	stderrShown    = 20
	stderrWidth    = 2 << 10
	// reasonLines is how many lines are shown from the reason on, which have the innermost stack frames.
	reasonLines = 10
)

// ErrorLine matches the line in which a common runtime says why it ended.
var ErrorLine = regexp.MustCompile(`^(` + strings.Join([]string{
	`panic: |fatal error: |\S+\.go:\d+:\d+: `, // Go
	`thread '.*' panicked`,                    // Rust
	`Exception in thread`,                     // Java
	`npm (error|ERR!) (code|404)`,
	`[\w.]*(Error|Exception)\b.*: `, // Python and Node
	`(?i:error|fatal)\b.*: `,
}, "|") + `)`)

// StderrTail keeps the end of a process's stderr.
type StderrTail struct {
	lines []string
}

// Add appends a line.
func (t *StderrTail) Add(line []byte) {
	start := string(line[:min(len(line), stderrWidth+1)])
	t.lines = append(t.lines, human.Cut(start, stderrWidth))
	t.lines = t.lines[max(0, len(t.lines)-stderrSearched):]
}

// Lines returns the last lines. If a long stack trace has pushed out the line that says why, that comes first.
func (t *StderrTail) Lines() []string {
	cut := max(0, len(t.lines)-stderrShown)
	last := t.lines[cut:]
	if slices.ContainsFunc(last, ErrorLine.MatchString) {
		return slices.Clone(last)
	}
	for at := cut - 1; at >= 0; at-- {
		reason := t.lines[at : at+reasonLines]
		// An error with no stack trace after it is only an old line of the log.
		if !ErrorLine.MatchString(reason[0]) || !slices.ContainsFunc(reason, isIndented) {
			continue
		}
		if at+reasonLines >= cut {
			return slices.Clone(t.lines[at:])
		}
		return slices.Concat(reason, []string{"… " + human.Count(cut-at-reasonLines, "line") + " left out"}, last)
	}
	return slices.Clone(last)
}

func isIndented(line string) bool {
	return strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "  ")
}
