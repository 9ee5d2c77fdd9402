package problem

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mcploupe/internal/base/human"
	"mcploupe/internal/core/wire"
)

// stackFrame matches a file and a line number in a stack trace: first as Python writes them, then as Node and Go do.
var stackFrame = regexp.MustCompile(`File "([^"<]+)", line (\d+)|` +
	`(?:^\s*|^\s+at (?:.*\()?)(?:file://)?((?:[A-Z]:)?[./\\][^\s:()]*\.\w+):(\d+)`)

var libraryCode = regexp.MustCompile(`node_modules|site-packages|/lib/python|/src/runtime/|/pkg/mod/`)

// commonCauses are the errors that have a hint of their own.
var commonCauses = []struct {
	pattern *regexp.Regexp
	hint    string
}{
	{
		regexp.MustCompile(`ModuleNotFoundError|Cannot find (module|package)|no required module`),
		"A file or a package is missing. Check the path and the working directory under Options, " +
			"install the server's dependencies, or build the server first.",
	},
	{
		regexp.MustCompile(`can't open file`),
		"The script was not found. Check its path, and the working directory under Options.",
	},
	{
		regexp.MustCompile(`E404|npm (error|ERR!) 404`),
		"The registry has no such package. Check its name and version.",
	},
	{
		regexp.MustCompile(`(?i)EADDRINUSE|address already in use`),
		"The server's port is taken, perhaps by an earlier run. If it is an HTTP server, connect to its URL instead.",
	},
	{
		regexp.MustCompile(`SyntaxError|IndentationError|\.go:\d+:\d+: `),
		"The server's code does not compile. Fix that line, then restart the server.",
	},
	{
		regexp.MustCompile(`(?i)environment variable|KeyError: '[A-Z_]+'`),
		"The server seems to need an environment variable. Set it under Options, or with --env.",
	},
}

// readStderr finds the line of a dead server's stderr that says why, and what to do about it.
func readStderr(lines []string) (reason, hint string) {
	at := slices.IndexFunc(lines, wire.ErrorLine.MatchString)
	if at < 0 {
		return "", ""
	}
	reason = human.Line(lines[at], 300)
	for _, cause := range commonCauses {
		if hint == "" && cause.pattern.MatchString(lines[at]) {
			hint = cause.hint
		}
	}
	if where := ownFrame(lines); where != "" && !strings.Contains(reason, where) {
		reason += " (" + where + ")"
	}
	return reason, hint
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
