//go:build unix

package network

import "syscall"

var (
	refusedErrors    = []error{syscall.ECONNREFUSED}
	resetErrors      = []error{syscall.ECONNRESET}
	brokenPipeErrors = []error{syscall.EPIPE}
)
