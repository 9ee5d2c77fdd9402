//go:build unix

package wire

import (
	"os"
	"syscall"
)

// writeWithoutWaiting writes as much as a pipe from os.Pipe has room for. A failure is left for the next write to find.
func writeWithoutWaiting(pipe *os.File, data []byte) (written int) {
	conn, err := pipe.SyscallConn()
	if err != nil {
		return 0
	}
	_ = conn.Write(func(descriptor uintptr) bool {
		written, _ = syscall.Write(int(descriptor), data)
		return true
	})
	return max(written, 0)
}
