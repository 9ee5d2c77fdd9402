package process

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

// Command is exec.Command for the full path of a program. It also passes arguments to a batch file as text.
func Command(program string, args ...string) (*exec.Cmd, error) {
	if !IsBatchFile(program) {
		return exec.Command(program, args...), nil
	}
	line, err := batchLine(program, args)
	if err != nil {
		return nil, err
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return nil, err
	}
	command := exec.Command(filepath.Join(system, "cmd.exe"))
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: "cmd.exe " + line, CreationFlags: windows.CREATE_NO_WINDOW}
	return command, nil
}

func isPathVariable(name string) bool { return strings.EqualFold(name, "PATH") }
