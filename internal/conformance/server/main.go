// Command server offers what the official conformance suite expects of a server,
// using only the public API of core/server.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"mcploupe/core/schema"
	"mcploupe/core/server"
	"mcploupe/internal/core/about"
)

func main() {
	address := flag.String("http", "127.0.0.1:0", "the `address` to listen on")
	flag.Parse()
	if err := serve(*address); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve(address string) error {
	s := server.New(schema.Implementation{Name: "mcploupe-conformance", Version: about.Version})
	defer s.Close()
	err := errors.Join(addTools(s), addQuestions(s), addRounds(s), addTasks(s), addResources(s), addPrompts(s))
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	web := &http.Server{Handler: s.Handler(), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	fmt.Fprintf(os.Stderr, "http://%s/mcp\n", listener.Addr())
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
