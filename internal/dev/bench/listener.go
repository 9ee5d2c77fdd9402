//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"sync/atomic"

	"mcploupe/core/capture"
	"mcploupe/core/event"
	"mcploupe/core/schema"
	"mcploupe/core/server"
)

func listenerRow(b *bench) error {
	store, err := capture.Create(filepath.Join(b.newFolder(), "listener.jsonl"))
	if err != nil {
		return err
	}
	return errors.Join(
		b.listener("with no capture"),
		b.listener("with a capture", server.WithCapture(store)),
		store.Close(),
	)
}

// listener measures the same server with no listener and with one that changes nothing.
func (b *bench) listener(name string, options ...server.Option) error {
	const requests = 30_000
	ctx, stop := context.WithCancel(b.ctx)
	defer stop()
	var calls atomic.Int64
	listening := event.NewDispatcher()
	listening.OnRequest("idle", func(context.Context, *event.Request) error {
		calls.Add(1)
		return nil
	})
	baseline := echoServer(ctx, event.NewDispatcher(), options)
	without, with, err := turns{count: requests, trips: 1}.interleave(baseline, echoServer(ctx, listening, options))
	if err != nil {
		return err
	}
	if calls.Load() < requests {
		return fmt.Errorf("the listener ran for only %d requests", calls.Load())
	}
	b.report.add(line{
		work: "what a Go listener adds, " + name, unit: seconds, ours: with - without, limit: 5e-6,
		note: seconds(with) + " against " + seconds(without),
	})
	return nil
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
