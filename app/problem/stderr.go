package problem

import (
	"regexp"
	"slices"

	"mcploupe/internal/core/wire"
)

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
		regexp.MustCompile(`(?i)EADDRINUSE|address already in use|only one usage of each socket address|(WinError|Errno) 10048`),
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
	for _, cause := range commonCauses {
		if hint == "" && cause.pattern.MatchString(lines[at]) {
			hint = cause.hint
		}
	}
	return wire.StderrReason(lines), hint
}
