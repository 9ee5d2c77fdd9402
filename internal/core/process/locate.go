package process

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mcploupe/internal/core/wire"
)

// locate returns the program for a command, and the variables to add for it.
// An app started from the desktop lacks what the user's shell adds to PATH, so
// that is searched too, and then passed on: npx needs it to find node.
func locate(ctx context.Context, spec Spec) (path string, env []string, err error) {
	awaitLoginPath(ctx)
	if filepath.Base(spec.Command) != spec.Command {
		return locateFile(ctx, spec)
	}
	searched := filepath.SplitList(pathOf(spec.Env))
	if path, ok := findIn(searched, spec.Command); ok {
		return path, spec.Env, nil
	}
	searched = withFolders(searched, loginPath(ctx)) // not cached, since the user may just have installed the command
	if path, ok := findIn(searched, spec.Command); ok {
		return path, withPath(spec.Env, searched), nil
	}
	return "", nil, &wire.NotFoundError{Command: spec.Command, Searched: searched}
}

func locateFile(ctx context.Context, spec Spec) (path string, env []string, err error) {
	path = spec.Command
	if !filepath.IsAbs(path) {
		path, err = filepath.Abs(filepath.Join(spec.Dir, path))
		if err != nil {
			return "", nil, err
		}
	}
	if found, err := exec.LookPath(path); err == nil {
		return found, withLoginPath(ctx, found, spec.Env), nil
	}
	if _, err := os.Stat(path); os.IsNotExist(err) {
		return "", nil, &wire.NotFoundError{Command: filepath.Base(path), Searched: []string{filepath.Dir(path)}}
	}
	return path, spec.Env, nil // starting it gives the reason why it cannot run
}

func pathOf(env []string) string {
	for _, pair := range slices.Backward(env) {
		if name, value, _ := strings.Cut(pair, "="); isPathVariable(name) {
			return value
		}
	}
	return os.Getenv("PATH")
}

// findIn searches absolute folders only. LookPath decides what is executable, such as npx.cmd on Windows.
func findIn(folders []string, command string) (path string, ok bool) {
	for _, folder := range folders {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, command)); err == nil {
			return path, true
		}
	}
	return "", false
}
