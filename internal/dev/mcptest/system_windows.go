package mcptest

import "golang.org/x/sys/windows"

const errNoUnixSockets = windows.WSAEAFNOSUPPORT

// Running reports whether a process exists and has not ended.
func Running(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(process) }()
	state, _ := windows.WaitForSingleObject(process, 0)
	return state == uint32(windows.WAIT_TIMEOUT)
}
