//go:build unix

package process

import "os/exec"

// Command is exec.Command for the full path of a program. On Windows it also passes arguments to a batch file as text.
func Command(program string, args ...string) (*exec.Cmd, error) {
	return exec.Command(program, args...), nil
}

func isPathVariable(name string) bool { return name == "PATH" }
