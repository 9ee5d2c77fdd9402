package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// group is a job object, whose processes all end when its handle is closed.
type group windows.Handle

func startGroup(command *exec.Cmd) (group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		err = command.Start()
	}
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	var assignErr error
	err = command.Process.WithHandle(func(handle uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	})
	if err := errors.Join(err, assignErr); err != nil {
		return 0, errors.Join(err, command.Process.Kill(), command.Wait(), windows.CloseHandle(job))
	}
	return group(job), nil
}

// Windows has no SIGTERM, so there is nothing to wait for after terminate.
func (group) alive() bool  { return false }
func (g group) terminate() { _ = windows.TerminateJobObject(windows.Handle(g), 1) }
func (g group) kill()      { _ = windows.CloseHandle(windows.Handle(g)) }

func (g group) signal(syscall.Signal) { g.terminate() }

func signalOf(*os.ProcessState) string { return "" }

// loginPath is empty: on Windows the desktop has the same PATH as a terminal.
func loginPath(context.Context) string { return "" }
