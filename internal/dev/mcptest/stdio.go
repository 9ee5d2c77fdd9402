package mcptest

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcploupe/core/jsonrpc"
)

func serveStdio(behaviour Behaviour) (exitStatus int) {
	if behaviour.SDK {
		if err := SDKServer().Run(context.Background(), &mcp.StdioTransport{}); err != nil {
			return 1
		}
		return 0
	}
	server := &server{Behaviour: behaviour}
	if behaviour.Stubborn || behaviour.Idle {
		server.becomeStubborn()
		defer sleep(60_000)
	}
	sleep(behaviour.StartDelayMS)
	_, _ = os.Stdout.Write(behaviour.Stdout)
	fmt.Fprint(os.Stderr, strings.Repeat(strings.Repeat("e", 1023)+"\n", behaviour.StderrFlood), behaviour.Stderr)
	if behaviour.ExitStatus != nil {
		return *behaviour.ExitStatus
	}
	if behaviour.StartsFile != "" {
		starts, _ := os.ReadFile(behaviour.StartsFile)
		err := os.WriteFile(behaviour.StartsFile, append(starts, '.'), 0o600)
		if err != nil || len(starts) < behaviour.FailStarts {
			return 1
		}
	}

	var writing sync.Mutex
	write := func(line string) {
		writing.Lock()
		defer writing.Unlock()
		if !behaviour.Trickle {
			fmt.Println(line)
			return
		}
		for piece := range slices.Chunk([]byte(line+"\r\n"), 3) {
			_, _ = os.Stdout.Write(piece)
		}
	}
	for input := bufio.NewReader(os.Stdin); ; {
		line, err := input.ReadBytes('\n')
		if err != nil {
			return 0
		}
		messages, _, _ := jsonrpc.Parse(line)
		for _, message := range messages {
			go server.handle(exchange{message, context.Background(), write})
		}
	}
}

func (s *server) becomeStubborn() {
	signal.Ignore(syscall.SIGTERM)
	if s.Idle {
		return
	}
	idle := Stdio(Behaviour{Idle: true})
	child := exec.Command(idle.Command)
	child.Env = idle.Env
	if err := child.Start(); err == nil {
		s.childPID = child.Process.Pid
	}
}
