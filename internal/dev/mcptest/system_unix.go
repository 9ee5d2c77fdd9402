//go:build unix

package mcptest

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

const errNoUnixSockets = syscall.EAFNOSUPPORT

// Running reports whether a process exists and is not a zombie. It needs /proc.
func Running(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}
