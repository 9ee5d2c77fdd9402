package eventlog

import (
	"runtime"
	"syscall"
)

// giveWay lets drawing go before the calling goroutine, whose thread ends with it.
func giveWay() {
	const nice = 10
	runtime.LockOSThread()
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, syscall.Gettid(), nice) // else it merely competes
}
