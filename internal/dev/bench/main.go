//go:build linux

// Command bench measures the real binaries beside the official Inspector, and
// exits with 1 if a goal is missed. docs/speed.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const peers = "internal/dev/mcptest/testdata/npm/node_modules/.bin"

// bench is what all rows share.
type bench struct {
	ctx                    context.Context
	app, cli, server, node string
	// empty is the empty window, and firstSource the first release's source. Both are made when first needed.
	empty, firstSource string
	// scratch is removed at the end, and shots is kept.
	scratch, shots string
	runs           int
	oursOnly       bool
	report         report
}

type row struct {
	name    string
	measure func(*bench) error
}

var rows = []row{
	{"launch", launchRow},
	{"tools", toolsRow},
	{"big", bigRow("big")},
	{"bigjson", bigRow("big_json")},
	{"editor", editorRow},
	{"burst", burstRow},
	{"cli", commandRow},
	{"load", loadRow},
	{"tap", tapRow},
	{"capture", captureRow},
	{"idle", idleRow},
	{"listener", listenerRow},
	{"trace", traceRow},
}

func main() {
	var names []string
	for _, row := range rows {
		names = append(names, row.name)
	}
	b := &bench{report: report{out: os.Stdout}}
	only := flag.String("only", strings.Join(names, ","), "the rows to measure")
	flag.BoolVar(&b.oursOnly, "ours", false, "leave the Inspector out")
	flag.IntVar(&b.runs, "runs", 3, "the number of runs for each median")
	flag.StringVar(&b.app, "app", "", "the mcploupe to measure (default: build it)")
	flag.StringVar(&b.cli, "cli", "", "the mcploupe-cli to measure (default: build it)")
	flag.StringVar(&b.node, "node", "node", "Node 22 or later, for the Inspector and the traced server")
	flag.StringVar(&b.shots, "shots", "", "the folder for screenshots (default: a new temporary one)")
	flag.Parse()
	chosen := strings.Split(*only, ",")
	unknown := slices.ContainsFunc(chosen, func(name string) bool { return !slices.Contains(names, name) })
	if flag.NArg() > 0 || b.runs < 1 || unknown {
		flag.Usage()
		os.Exit(2)
	}
	if err := b.run(chosen); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(chosen []string) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	b.ctx = ctx
	b.scratch, err = os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	if b.shots == "" {
		b.shots = b.scratch + "-shots"
	}
	if err := os.MkdirAll(b.shots, 0o700); err != nil {
		return err
	}
	if err := b.build(&b.server, "./internal/dev/bench/server", "CGO_ENABLED=0"); err != nil {
		return err
	}
	b.report.printHeader()
	for _, row := range rows {
		if slices.Contains(chosen, row.name) && ctx.Err() == nil {
			if failure := row.measure(b); failure != nil {
				b.report.fail(row.name, failure)
			}
		}
	}
	fmt.Println("\nScreenshots are in", b.shots)
	return errors.Join(ctx.Err(), b.report.verdict())
}

// build builds a program of the module, unless its path is known.
func (b *bench) build(path *string, pkg string, env ...string) error {
	if *path != "" {
		return nil
	}
	*path = filepath.Join(b.newFolder(), filepath.Base(pkg))
	return b.runIn("", env, "go", "build", "-o", *path, pkg)
}

// runIn runs a tool in a folder, or with "" in the module's root.
func (b *bench) runIn(folder string, env []string, line ...string) error {
	command := exec.CommandContext(b.ctx, line[0], line[1:]...)
	command.Dir = folder
	command.Env = append(os.Environ(), env...)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s failed (run this in the root of a full clone): %w\n%s", strings.Join(line, " "), err, output)
	}
	return nil
}

// newFolder returns a new, empty folder. If it cannot be made, its first use fails.
func (b *bench) newFolder() string {
	folder, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return filepath.Join(b.scratch, "missing")
	}
	return folder
}

// cleanEnv is the environment of a user with no settings and no keyring. The caches of fonts and shaders stay.
func cleanEnv(home string) []string {
	cache, _ := os.UserCacheDir()
	return []string{
		"HOME=" + home, "MCPLOUPE_HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_CACHE_HOME=" + cache,
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(home, "no-bus"), "LANG=C.UTF-8", "LANGUAGE=en",
	}
}

// both measures a scenario on our side and, unless that is left out, on the Inspector's.
func (b *bench) both(ours, theirs scenario) (our, their figures, err error) {
	our, err = medians(b.runs, ours)
	if err != nil || b.oursOnly {
		return our, nil, err
	}
	their, err = medians(b.runs, theirs)
	if err != nil {
		err = fmt.Errorf("the Inspector: %w", err)
	}
	return our, their, err
}
