package eventlog

import (
	"runtime"
	"syscall"
)

// giveWay lowers the priority of the calling goroutine's thread, which ends with it, so that drawing goes first.
// The capture and burst rows of make bench need it, for their longest stall.
func giveWay() {
	const nice = 10
	runtime.LockOSThread()
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, syscall.Gettid(), nice) // on failure the thread keeps its priority
}
