package network

import "golang.org/x/sys/windows"

// Package syscall has ECONNREFUSED and the like on Windows too, but no system call returns them.
var (
	refusedErrors    = []error{windows.WSAECONNREFUSED, windows.ERROR_CONNECTION_REFUSED}
	resetErrors      = []error{windows.WSAECONNRESET, windows.WSAECONNABORTED, windows.ERROR_NETNAME_DELETED}
	brokenPipeErrors = []error{windows.ERROR_BROKEN_PIPE, windows.ERROR_NO_DATA, windows.ERROR_PIPE_NOT_CONNECTED}
)
