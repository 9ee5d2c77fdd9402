package problem

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mcploupe/internal/base/human"
)

// errorLine is how the usual runtimes name what ended them.
var errorLine = regexp.MustCompile(`^(panic: |fatal error: |thread '.*' panicked|Exception in thread|npm (error|ERR!) (code|404)|(?i:error|fatal)\b.*: |[\w.]*(Error|Exception)\b.*: |\S+\.go:\d+:\d+: )`)

// place is a file and a line in a trace, as Python, Node and Go write it.
var place = regexp.MustCompile(`File "([^"<]+)", line (\d+)|(?:^\s*|^\s+at (?:.*\()?)(?:file://)?((?:[A-Z]:)?[./\\][^\s:()]*\.\w+):(\d+)`)

var othersCode = regexp.MustCompile(`node_modules|site-packages|/lib/python|/src/runtime/|/pkg/mod/`)

// commonCauses have a next step of their own.
var commonCauses = []struct {
	words *regexp.Regexp
	hint  string
}{
	{regexp.MustCompile(`ModuleNotFoundError|Cannot find (module|package)|no required module`), "A file or a package is missing. Check the path and the working folder under Options, install the server's dependencies, or build it first."},
	{regexp.MustCompile(`can't open file`), "The script is not there. Check its path, and the working folder under Options."},
	{regexp.MustCompile(`E404|npm (error|ERR!) 404`), "The registry has no such package. Check its name and version."},
	{regexp.MustCompile(`(?i)EADDRINUSE|address already in use`), "Its port is taken, perhaps by an earlier run of it. If it is an HTTP server, connect to its URL instead."},
	{regexp.MustCompile(`SyntaxError|IndentationError|\.go:\d+:\d+: `), "Its code does not compile. Mend that line, then start it again."},
	{regexp.MustCompile(`(?i)environment variable|KeyError: '[A-Z_]+'`), "It seems to need a variable. Set it under Options, or with --env."},
}

// readStderr finds the line of a dead server's stderr that says why, and what to do about it.
func readStderr(lines []string) (reason, hint string) {
	at := slices.IndexFunc(lines, errorLine.MatchString)
	if at < 0 {
		return "", ""
	}
	reason = human.Line(lines[at], 300)
	for _, cause := range commonCauses {
		if hint == "" && cause.words.MatchString(lines[at]) {
			hint = cause.hint
		}
	}
	if where := ownPlace(lines); where != "" && !strings.Contains(reason, where) {
		reason += " (" + where + ")"
	}
	return reason, hint
}

// ownPlace returns the innermost place in the server's own code. Python lists that last, and the others first.
func ownPlace(lines []string) (where string) {
	for _, line := range lines {
		parts := place.FindStringSubmatch(line)
		if parts == nil || othersCode.MatchString(line) {
			continue
		}
		if where = path.Base(strings.ReplaceAll(parts[1]+parts[3], `\`, "/")) + ":" + parts[2] + parts[4]; parts[1] == "" {
			break
		}
	}
	return where
}
