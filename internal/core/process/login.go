package process

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// hasTerminal reports whether this program was started in a terminal, and so has a shell's PATH already.
var hasTerminal = func() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	closeAll(terminal)
	return true
}

// mayLackPath reports whether to ask the login shell on behalf of a program. Asking is slow, so a binary is
// spared when a shell started this program. A script is not, since it looks for its interpreter in PATH.
func mayLackPath(program string) bool {
	if hasTerminal() {
		return false
	}
	level := os.Getenv("SHLVL")
	return level == "" || level == "0" || isScript(program)
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer closeAll(file)
	start := make([]byte, 2)
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == "#!"
}

// loginPaths has the PATH of each shell that was asked, since a shell can take a second to start.
var loginPaths sync.Map

func cachedLoginPath(ctx context.Context) string {
	shell := os.Getenv("SHELL")
	if path, ok := loginPaths.Load(shell); ok {
		return path.(string)
	}
	path := loginPath(ctx)
	if ctx.Err() == nil {
		loginPaths.Store(shell, path)
	}
	return path
}

// withLoginPath returns the variables for a program that is given by its path. It may start others by name.
func withLoginPath(ctx context.Context, program string, env []string) []string {
	if !mayLackPath(program) {
		return env
	}
	current := filepath.SplitList(pathOf(env))
	folders := withFolders(current, cachedLoginPath(ctx))
	if len(folders) == len(current) {
		return env
	}
	// nvm's npx needs the node beside it, not an older one of the system's. A PATH that the user set keeps its order.
	own := filepath.Dir(program)
	isInherited := pathOf(env) == os.Getenv("PATH")
	if at := slices.Index(folders, own); at >= len(current) && isInherited {
		folders = slices.Concat([]string{own}, folders[:at], folders[at+1:])
	}
	return withPath(env, folders)
}

// withFolders appends those folders of a PATH that are not there yet.
func withFolders(folders []string, path string) []string {
	for _, folder := range filepath.SplitList(path) {
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func withPath(env, folders []string) []string {
	return append(slices.Clip(env), "PATH="+strings.Join(folders, string(os.PathListSeparator)))
}
