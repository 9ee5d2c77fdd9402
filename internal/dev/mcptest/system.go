package mcptest

import (
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"mcploupe/core/transport"
)

const (
	catFlag = "-as-cat"
	// programsVariable names a folder of programs that are built already, for Wine, which has no Go toolchain.
	programsVariable = "MCPLOUPE_TEST_PROGRAMS"
)

// Shell returns a server that is a POSIX shell script. The test is skipped where there is no such shell.
func Shell(t testing.TB, script string) transport.Stdio {
	t.Helper()
	return transport.Stdio{Command: Need(t, "sh"), Args: []string{"-c", script}}
}

// Cat returns a program that copies stdin to stdout. On Windows it is the test binary, which must use Main.
func Cat() transport.Stdio {
	if runtime.GOOS == "windows" {
		return transport.Stdio{Command: Must(os.Executable()), Args: []string{catFlag}}
	}
	return transport.Stdio{Command: "cat"}
}

func playCatIfAsked() {
	if len(os.Args) == 2 && os.Args[1] == catFlag {
		Must(io.Copy(os.Stdout, os.Stdin))
		os.Exit(0)
	}
}

// Build compiles a folder of this module, and returns the program.
func Build(t testing.TB, folder string) string {
	t.Helper()
	if built := os.Getenv(programsVariable); built != "" {
		return Must(filepath.Abs(filepath.Join(built, folder, "program.exe")))
	}
	program := filepath.Join(t.TempDir(), "program.exe")
	build := exec.Command("go", "build", "-o", program, "./"+folder)
	build.Dir = Root()
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return program
}

// NeedUnixSockets skips a test under a Wine that lacks them. Windows has had them since 2018.
func NeedUnixSockets(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "windows" {
		return
	}
	listener, err := net.Listen("unix", filepath.Join(os.TempDir(), "mcploupe-test-socket"))
	if errors.Is(err, errNoUnixSockets) {
		t.Skip("this Wine has no Unix sockets")
	}
	if err == nil {
		_ = listener.Close()
	}
}
