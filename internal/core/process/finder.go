package process

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// finderPath is the PATH of an app that macOS starts. It lacks npx, uvx and editors, and its python3 is not the user's.
const finderPath = "/usr/bin:/bin:/usr/sbin:/sbin"

// pathAdopted holds a channel that closes when AdoptLoginPath has done its work.
var pathAdopted atomic.Pointer[chan struct{}]

// AdoptLoginPath gives a program that was started from Finder the PATH of the user's login shell.
// It returns at once. Start waits for the shell's answer.
func AdoptLoginPath() {
	if os.Getenv("PATH") != finderPath {
		return
	}
	done := make(chan struct{})
	pathAdopted.Store(&done)
	go func() {
		defer close(done)
		folders := withFolders(filepath.SplitList(cachedLoginPath(context.Background())), finderPath)
		_ = os.Setenv("PATH", strings.Join(folders, string(os.PathListSeparator))) // at worst, locate asks the shell again
	}()
}

func awaitLoginPath(ctx context.Context) {
	done := pathAdopted.Load()
	if done == nil {
		return
	}
	select {
	case <-*done:
	case <-ctx.Done():
	}
}
