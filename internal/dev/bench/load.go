//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const loadCalls = 48_000

func loadRow(b *bench) error {
	if err := b.buildCLI(); err != nil {
		return err
	}
	for _, concurrency := range []int{1, 16} {
		both, err := medians(b.runs, func() (figures, error) { return b.loadInTurn(concurrency) })
		if err != nil {
			return err
		}
		ours, theirs := both[took], both[baseline]
		b.report.add(line{
			work: fmt.Sprintf("a call under load, %d at once", concurrency),
			unit: seconds, ours: ours, against: "the Go SDK", theirs: theirs, factor: 2,
			note: fmt.Sprintf("%.0f calls/s, and the Go SDK's client %.0f", 1/ours, 1/theirs),
		})
	}
	return nil
}

// loadInTurn measures one side straight after the other, so that both meet the same machine.
func (b *bench) loadInTurn(concurrency int) (figures, error) {
	ours, err := b.loadCommand(concurrency)
	if err != nil {
		return nil, err
	}
	theirs, err := b.sdkLoop(concurrency)
	if err != nil {
		return nil, fmt.Errorf("the Go SDK: %w", err)
	}
	return figures{took: ours, baseline: theirs}, nil
}

// loadCommand returns the seconds for a call, by the load command's own count.
func (b *bench) loadCommand(concurrency int) (float64, error) {
	command := exec.CommandContext(b.ctx, b.cli, "load", "echo", "--arg", "message=hello", "--json", "--max-errors", "0",
		"--calls", strconv.Itoa(loadCalls), "--concurrency", strconv.Itoa(concurrency), "--", b.server, "-prepared")
	command.Env = append(os.Environ(), cleanEnv(b.newFolder())...)
	output, err := command.Output()
	if err != nil {
		return 0, fmt.Errorf("load failed: %w: %.300q", err, output)
	}
	var report struct {
		PerSecond float64 `json:"perSecond"`
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return 0, err
	}
	return 1 / report.PerSecond, nil
}

// sdkLoop makes the same calls with the official Go SDK's client, and returns the seconds for a call.
func (b *bench) sdkLoop(concurrency int) (float64, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	session, err := client.Connect(b.ctx, &mcp.CommandTransport{Command: exec.CommandContext(b.ctx, b.server, "-prepared")}, nil)
	if err != nil {
		return 0, err
	}
	defer func() { _ = session.Close() }()
	failures := make([]error, concurrency)
	var loops sync.WaitGroup
	began := time.Now()
	for i := range concurrency {
		loops.Go(func() {
			for range loadCalls / concurrency {
				params := &mcp.CallToolParams{Name: "echo", Arguments: json.RawMessage(`{"message":"hello"}`)}
				if _, err := session.CallTool(b.ctx, params); err != nil {
					failures[i] = err
					return
				}
			}
		})
	}
	loops.Wait()
	return time.Since(began).Seconds() / loadCalls, errors.Join(failures...)
}
