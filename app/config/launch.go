package config

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mcploupe/app/target"
	"mcploupe/core/transport"
)

// readsCwd has the clients that start a command in its entry's cwd. The others ignore that key.
var readsCwd = []string{vsCode, cline, geminiCLI, codex}

// startedInFolder returns an entry whose command changes to the working folder by itself.
// The folder and the arguments stay words of their own, so sh does not interpret them.
func startedInFolder(entry exportedEntry, system string) exportedEntry {
	line := append([]string{entry.Command}, entry.Args...)
	if system == "windows" {
		entry.Command = "cmd"
		entry.Args = []string{"/c", "cd", "/d", escapeForCmd(entry.Dir), "&&"}
		for _, word := range line {
			entry.Args = append(entry.Args, escapeForCmd(word))
		}
	} else {
		entry.Command = "sh"
		entry.Args = append([]string{"-c", `cd "$0" && exec "$@"`, entry.Dir}, line...)
	}
	entry.Dir = ""
	return entry
}

var cmdEscaper = strings.NewReplacer("^", "^^", "&", "^&", "|", "^|", "<", "^<", ">", "^>")

// escapeForCmd keeps cmd.exe from acting on the operators in a word. The client quotes a word that has a space.
func escapeForCmd(word string) string {
	if strings.ContainsAny(word, " \t") {
		return word
	}
	return cmdEscaper.Replace(word)
}

// absoluteFolder makes a working folder independent of where the other client runs.
func absoluteFolder(folder string) string {
	absolute, err := filepath.Abs(folder)
	if err != nil || folder == "" || strings.HasPrefix(folder, "${") {
		return folder
	}
	return absolute
}

// throughMCPRemote returns a command that reaches a remote entry, for a client that cannot.
func throughMCPRemote(remote exportedEntry, style transport.Style) exportedEntry {
	entry := exportedEntry{Command: "npx", Args: []string{"-y", "mcp-remote", remote.URL}, Env: map[string]string{}}
	if strings.HasPrefix(remote.URL, "http://") {
		entry.Args = append(entry.Args, "--allow-http")
	}
	if style == transport.SSE {
		entry.Args = append(entry.Args, "--transport", "sse-only")
	}
	// On Windows, clients split an argument at its spaces. mcp-remote fills in a header from its environment.
	for _, name := range slices.Sorted(maps.Keys(remote.Headers)) {
		variable := target.Variable{Name: strings.ToUpper(name) + "_HEADER"}.EnvName()
		entry.Args = append(entry.Args, "--header", name+":${"+variable+"}")
		entry.Env[variable] = remote.Headers[name]
	}
	return entry
}
