//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"mcploupe/core/capture"
	"mcploupe/core/event"
	"mcploupe/core/schema"
	"mcploupe/core/server"
)

func listenerRow(b *bench) error {
	plain, err := b.listener()
	if err != nil {
		return err
	}
	b.report.add(line{work: "what a Go listener adds, with no capture", unit: seconds, ours: plain[took], limit: 5e-6})
	runFirst, err := b.firstReleaseListener()
	if err != nil {
		return err
	}
	// The two alternate, so that both meet the same load.
	both, err := medians(3*b.runs, func() (figures, error) {
		ours, err := b.recordedListener()
		first, firstErr := runFirst()
		return figures{took: ours[took], baseline: first[took]}, errors.Join(err, firstErr)
	})
	if err == nil {
		b.report.add(compared("what a Go listener adds, with a capture", both[took], firstRelease, both[baseline]).faster(1.5))
	}
	return err
}

func (b *bench) recordedListener() (figures, error) {
	store, err := capture.Create(filepath.Join(b.newFolder(), "listener.jsonl"))
	if err != nil {
		return nil, err
	}
	result, err := b.listener(server.WithCapture(store))
	return result, errors.Join(err, store.Close(), os.Remove(store.Path()))
}

// listener measures the same server with no listener and with one that changes nothing.
func (b *bench) listener(options ...server.Option) (figures, error) {
	const requests = 30_000
	ctx, stop := context.WithCancel(b.ctx)
	defer stop()
	var calls atomic.Int64
	listening := event.NewDispatcher()
	listening.OnRequest("idle", func(context.Context, *event.Request) error {
		calls.Add(1)
		return nil
	})
	plain := echoServer(ctx, event.NewDispatcher(), options)
	without, with, err := turns{count: requests, trips: 1}.interleave(plain, echoServer(ctx, listening, options))
	if err != nil {
		return nil, err
	}
	if calls.Load() < requests {
		return nil, fmt.Errorf("the listener ran for only %d requests", calls.Load())
	}
	return figures{took: with - without}, nil
}

// echoServer runs a server in this process until ctx ends.
func echoServer(ctx context.Context, events *event.Dispatcher, options []server.Option) *caller {
	options = append([]server.Option{server.WithDispatcher(events)}, options...)
	s := server.New(schema.Implementation{Name: "bench", Version: "1"}, options...)
	echo := func(context.Context, *server.Call) (schema.ToolResult, error) {
		return schema.ToolResult{Content: []schema.Content{schema.Text("Echo: hello")}}, nil
	}
	err := s.AddTool(schema.Tool{Name: "echo", InputSchema: []byte(`{"type":"object"}`)}, echo)
	if err != nil {
		return &caller{err: err}
	}
	serverIn, callerOut := io.Pipe()
	callerIn, serverOut := io.Pipe()
	go s.ServeStdio(ctx, serverIn, serverOut)
	context.AfterFunc(ctx, func() {
		_ = callerOut.Close()
		_ = serverOut.Close()
	})
	return newCaller(callerOut, callerIn)
}
