package problem

import (
	"strings"
	"testing"
)

func TestReadStderr(t *testing.T) {
	for _, c := range []struct{ stderr, reason, hint string }{
		{
			"/app/server.js:12\n  foo(;\n      ^\n\nSyntaxError: Unexpected token ';'\n    at wrapSafe (node:internal/modules/cjs/loader:1464:18)",
			"SyntaxError: Unexpected token ';' (server.js:12)", "does not compile",
		},
		{
			"Traceback (most recent call last):\n  File \"/app/main.py\", line 3, in <module>\n" +
				"  File \"/app/db.py\", line 1, in <module>\nModuleNotFoundError: No module named 'yaml'",
			"ModuleNotFoundError: No module named 'yaml' (db.py:1)", "package is missing",
		},
		{
			"panic: runtime error: index out of range\n\nmain.add()\n\t/app/add.go:9 +0x1d",
			"panic: runtime error: index out of range (add.go:9)", "",
		},
		{"# example\n./main.go:7:2: undefined: x", "./main.go:7:2: undefined: x", "does not compile"},
		{
			"Error: listen EADDRINUSE: address already in use :::3001",
			"Error: listen EADDRINUSE: address already in use :::3001", "port is taken",
		},
		{
			"npm error code E404\nnpm error 404 Not Found",
			"npm error code E404", "no such package",
		},
		{
			"OSError: [WinError 10048] Only one usage of each socket address",
			"OSError: [WinError 10048] Only one usage of each socket address", "port is taken",
		},
		{"KeyError: 'API_URL'", "KeyError: 'API_URL'", "under Options"},
		{"listening\n0 errors so far", "", ""},
	} {
		reason, hint := readStderr(strings.Split(c.stderr, "\n"))
		if reason != c.reason || !strings.Contains(hint, c.hint) || c.hint == "" && hint != "" {
			t.Errorf("got %q with the hint %q; want %q with %q", reason, hint, c.reason, c.hint)
		}
	}
}
