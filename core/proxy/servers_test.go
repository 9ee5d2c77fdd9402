package proxy

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"mcploupe/core/transport"
	"mcploupe/internal/dev/mcptest"
)

// selfAs returns a server that is the test binary in a role.
func selfAs(role string, args ...string) transport.Stdio {
	env := []string{roleVariable + "=" + role, "GORACE=atexit_sleep_ms=0"}
	return transport.Stdio{Command: mcptest.Must(os.Executable()), Args: args, Env: env}
}

// playHalfServer answers initialize and ping, and stops in the middle of a line for the method "half".
// Given a file, it starts a child and adds both process ids to the file.
func playHalfServer() int {
	if len(os.Args) > 1 {
		startSleeper(os.Args[1])
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		request := envelope(lines.Bytes())
		switch request.Method {
		case "initialize", "ping":
			fmt.Println(rpc(`"id":` + string(request.ID) + `,"result":{"capabilities":{}}`))
		case "half":
			fmt.Println(rpc(`"id":"q","method":"roots/list"`))
			fmt.Print(`{"half`)
		case "crash":
			return 7
		}
	}
	return 0
}

func startSleeper(pidFile string) {
	sleeper := selfAs("sleeper")
	child := exec.Command(sleeper.Command)
	child.Env = append(os.Environ(), sleeper.Env...)
	child.Stdout = os.Stdout
	if err := child.Start(); err != nil {
		panic(err)
	}
	file := mcptest.Must(os.OpenFile(pidFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	mcptest.Must(fmt.Fprintln(file, os.Getpid(), child.Process.Pid))
	_ = file.Close()
}

// playServer runs the test binary in a role, and returns its exit status.
func playServer(role string) int {
	switch role {
	case "half":
		return playHalfServer()
	case "sleeper":
		time.Sleep(time.Minute)
		return 0
	case "pong":
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Println(strings.Replace(lines.Text(), `"method":"ping","params"`, `"result"`, 1))
		}
		return 0
	case "crash":
		_, _ = bufio.NewReader(os.Stdin).ReadString('\n')
		return 3
	}
	return play(role)
}
