package process

import (
	"cmp"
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
		// It starts suspended, so that it has no child before it is in the job.
		command.SysProcAttr = cmp.Or(command.SysProcAttr, &syscall.SysProcAttr{})
		command.SysProcAttr.CreationFlags |= windows.CREATE_NO_WINDOW | windows.CREATE_SUSPENDED
		err = command.Start()
	}
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	var assignErr error
	err = command.Process.WithHandle(func(handle uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(handle))
		if assignErr == nil {
			assignErr = resume(handle)
		}
	})
	if err := errors.Join(err, assignErr); err != nil {
		return 0, errors.Join(err, command.Process.Kill(), command.Wait(), windows.CloseHandle(job))
	}
	return group(job), nil
}

// ntResumeProcess stands in for ResumeThread, whose thread handle package os does not keep.
var ntResumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func resume(process uintptr) error {
	status, _, _ := ntResumeProcess.Call(process)
	if status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

// Windows has no SIGTERM, so there is nothing to wait for after terminate.
func (group) alive() bool  { return false }
func (g group) terminate() { _ = windows.TerminateJobObject(windows.Handle(g), 1) }
func (g group) kill()      { _ = windows.CloseHandle(windows.Handle(g)) }

func (g group) signal(syscall.Signal) { g.terminate() }

func signalOf(*os.ProcessState) string { return "" }

// loginPath is empty: on Windows the desktop has the same PATH as a terminal.
func loginPath(context.Context) string { return "" }
