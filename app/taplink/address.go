package taplink

import (
	"os"
	"runtime"
)

// maxSocketPath is the longest path of a socket on macOS. Linux and Windows allow 4 bytes more.
const maxSocketPath = 103

// socketParent returns the folder in which a tap makes its own: the temporary one, unless its path is too long.
func socketParent() string {
	const longestRest = "/mcploupe-4294967295/tap"
	if len(os.TempDir())+len(longestRest) > maxSocketPath && runtime.GOOS != "windows" {
		return "/tmp"
	}
	return os.TempDir()
}
