package wire

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mcploupe/internal/base/human"
)

// stackFrame matches a file and a line number in a stack trace: first as Python writes them, then as Node and Go do.
var stackFrame = regexp.MustCompile(`File "([^"<]+)", line (\d+)|` +
	`(?:^\s*|^\s+at (?:.*\()?)(?:file://)?((?:[A-Z]:)?[./\\][^\s:()]*\.\w+):(\d+)`)

var libraryCode = regexp.MustCompile(`node_modules|site-packages|/lib/python|/src/runtime/|/pkg/mod/`)

// StderrReason returns the line of a dead server's stderr that says why, with the place in its code, or "".
func StderrReason(lines []string) string {
	at := slices.IndexFunc(lines, ErrorLine.MatchString)
	if at < 0 {
		return ""
	}
	reason := human.Line(lines[at], 300)
	if where := ownFrame(lines); where != "" && !strings.Contains(reason, where) {
		reason += " (" + where + ")"
	}
	return reason
}

// ownFrame returns the innermost stack frame in the server's own code. Python lists that last, and the others first.
func ownFrame(lines []string) (where string) {
	for _, line := range lines {
		parts := stackFrame.FindStringSubmatch(line)
		if parts == nil || libraryCode.MatchString(line) {
			continue
		}
		file := strings.ReplaceAll(parts[1]+parts[3], `\`, "/")
		where = path.Base(file) + ":" + parts[2] + parts[4]
		if isPython := parts[1] != ""; !isPython {
			break
		}
	}
	return where
}
