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

	"mcploupe/app/load"
)

const loadCalls = 16_000

func loadRow(b *bench) error {
	if err := b.buildCLI(); err != nil {
		return err
	}
	for _, concurrency := range []int{1, 16} {
		ours, err := medians(b.runs, func() (figures, error) { return b.loadCommand(concurrency) })
		if err != nil {
			return err
		}
		theirs, err := medians(b.runs, func() (figures, error) { return b.sdkLoop(concurrency) })
		if err != nil {
			return fmt.Errorf("the Go SDK: %w", err)
		}
		b.report.add(line{
			work: fmt.Sprintf("a call under load, %d at once", concurrency),
			unit: seconds, ours: ours[took], theirs: theirs[took], factor: 2,
			note: fmt.Sprintf("%.0f calls/s, and the Go SDK's client %.0f", 1/ours[took], 1/theirs[took]),
		})
	}
	return nil
}

// loadCommand returns the time for a call, by the load command's own count.
func (b *bench) loadCommand(concurrency int) (figures, error) {
	command := exec.CommandContext(b.ctx, b.cli, "load", "echo", "--arg", "message=hello", "--json", "--max-errors", "0",
		"--calls", strconv.Itoa(loadCalls), "--concurrency", strconv.Itoa(concurrency), "--", b.server)
	command.Env = append(os.Environ(), cleanEnv(b.newFolder())...)
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("load failed: %w: %.300q", err, output)
	}
	var report load.Report
	if err := json.Unmarshal(output, &report); err != nil {
		return nil, err
	}
	return figures{took: 1 / report.PerSecond}, nil
}

// sdkLoop makes the same calls with the official Go SDK's client, and returns the time for a call.
func (b *bench) sdkLoop(concurrency int) (figures, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	session, err := client.Connect(b.ctx, &mcp.CommandTransport{Command: exec.CommandContext(b.ctx, b.server)}, nil)
	if err != nil {
		return nil, err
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
	return figures{took: time.Since(began).Seconds() / loadCalls}, errors.Join(failures...)
}
